"""kgstore answers questions from graphs in Neo4j, and shows why.

The names here are the public API. Modules below this package are not.
"""

import lazy_loader

# Imported at first use: the command must be ready for a Ctrl-C before the slow imports begin.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
