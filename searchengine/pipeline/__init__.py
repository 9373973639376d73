"""The steps of an index run, from folders to a published snapshot."""
