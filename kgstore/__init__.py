"""kgstore answers questions from graphs in Neo4j, and shows why.

The names here are the public API. Modules below this package are not.
"""

import os

import lazy_loader

# Or the threads of OpenMP and OpenBLAS spin for up to 200 ms after each step, while Neo4j needs
# the cores. They read these when NumPy or PyTorch is imported.
os.environ.setdefault("KMP_BLOCKTIME", "1")
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")

# Imported at first use: the command must be ready for a Ctrl-C before the slow imports begin.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
