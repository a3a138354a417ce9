"""Facts as sentences. Only `InputError` has its message elsewhere, where it is raised."""
