"""Links along the levels: what each artifact needs, and how much of that it has."""
