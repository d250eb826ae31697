"""Requirements kept inside SysML and Capella models, and the links that those models state."""
