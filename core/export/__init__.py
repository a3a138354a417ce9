"""A fit as files to take away."""
