"""The built-in datasets, and the generator behind most of them."""
