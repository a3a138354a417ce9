"""Reading a file into a table, and deciding what each column is."""
