"""How many cores the dashboard and the command line give to a model comparison."""

import os
from contextlib import AbstractContextManager
from typing import Any

from joblib import cpu_count, parallel_config


def on_several_cores() -> AbstractContextManager[Any]:
    """Up to four worker processes, or SCALELAB_JOBS of them."""
    jobs = int(os.environ.get("SCALELAB_JOBS", min(4, cpu_count())))
    return parallel_config("loky", n_jobs=jobs, max_nbytes=None)  # type: ignore[no-any-return]
