"""Which models need scaling: a cross-validated comparison."""
