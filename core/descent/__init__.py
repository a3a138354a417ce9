"""Gradient descent: the loop, its rates, its outcome and the reason for it."""
