"""Built-in datasets, and the way from a table to the numbers that a model sees."""
