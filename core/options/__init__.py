"""The one vocabulary of links, flags and keywords."""
