"""One way to keep what can always be made again."""

from eltor.cache.keys import cache_key, installation_key, shipped_key
from eltor.cache.store import Cache, cache_folder, state_folder

__all__ = ["Cache", "cache_folder", "cache_key", "installation_key", "shipped_key", "state_folder"]
