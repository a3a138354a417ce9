"""Controls, the sidebar and editors."""
