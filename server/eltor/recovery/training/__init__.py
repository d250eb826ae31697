"""Fitting the general ranker to simulated reviews."""
