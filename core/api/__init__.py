"""The public functions, and the records that they return."""
