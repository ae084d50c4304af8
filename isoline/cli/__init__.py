"""The isoline command."""

import os

# As in estimators/threads.py, but for every thread of the service, and with no pool to start.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
