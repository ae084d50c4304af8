"""The isoline command."""

import os

# The matrices are small, and idle BLAS threads spin: beside any other work, they make an answer several times slower.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
