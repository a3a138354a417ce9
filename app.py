"""The dashboard: `streamlit run app.py`, or `scalelab`."""

from ui.shell import run

run()
