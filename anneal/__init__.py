"""Optimisers for problems with a loss and no gradient.

`__init__.pyi` lists the names. Each loads on first use, so NumPy and matplotlib cost nothing to
a program that does not need them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
