"""The paper's experiment: folds, runs, tables and plots."""
