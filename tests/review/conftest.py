from tests.links.conftest import bench

__all__ = ["bench"]
