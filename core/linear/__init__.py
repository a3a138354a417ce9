"""Least squares from one pass over the rows, under any scaler."""
