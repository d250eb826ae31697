"""LinkFormer (Izadi et al. 2023), its baselines and its experiments."""
