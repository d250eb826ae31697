"""What is worked out once for the models, and once for the requirements."""
