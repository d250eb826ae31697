"""The candidates of a requirement, and the numbers that describe each."""
