"""TLR-ELtoR as published (Marcén et al. 2020), and its five baselines."""
