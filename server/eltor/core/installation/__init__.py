"""What is installed with eltor."""
