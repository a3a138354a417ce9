FROM python:3.14-slim

ENV PORT=8501 \
    SCALELAB_MEMORY_MB=690 \
    PYTHONUNBUFFERED=1 \
    NUMBA_CACHE_DIR=/home/lab/compiled

WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir --only-binary :all: -r requirements.txt \
    && useradd --create-home --uid 1000 lab

COPY .streamlit .streamlit
COPY cli cli
COPY core core
COPY ui ui
COPY pages pages
COPY app.py .
RUN python -m compileall -q .

# The code belongs to root, so the server cannot change it.
USER 1000
RUN python -c "from core.api.warmup import warm_up; from core.descent.optimizers import OPTIMIZERS; warm_up(print, OPTIMIZERS)"

EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import os, urllib.request as r; r.urlopen(f'http://127.0.0.1:{os.environ[\"PORT\"]}/_stcore/health')"]
CMD ["sh", "-c", "exec python -m cli.launch --server.address=0.0.0.0 --server.port=\"$PORT\" --server.headless=true"]
