"""From a frame to the columns that a model sees."""
