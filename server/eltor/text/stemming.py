"""The Snowball stemmers: in C where PyStemmer has a wheel, and otherwise the same ones in Python."""

try:
    from Stemmer import Stemmer as new_stemmer  # noqa: N813
    from Stemmer import algorithms, version
except ImportError:
    from functools import partial
    from importlib import metadata

    from snowballstemmer import algorithms
    from snowballstemmer import stemmer as new_stemmer

    version = partial(metadata.version, "snowballstemmer")

__all__ = ["algorithms", "new_stemmer", "version"]
