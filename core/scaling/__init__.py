"""The scalers, and what they do to a column."""
