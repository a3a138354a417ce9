"""From a file's bytes to a frame, with the facts of how it was read."""
