"""One function for each question that a page, a command, a lesson or the report asks."""
