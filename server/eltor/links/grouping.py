from eltor.core.grouping import grouped

__all__ = ["grouped"]
