"""Facts as HTML, for the pages and the report. Any plain `str` is escaped on its way in."""
