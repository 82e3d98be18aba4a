import os

# The search's products are small, and on a busy machine BLAS threads only wait on each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
