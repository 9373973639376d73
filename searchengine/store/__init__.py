"""The index folder: schema, batches, publishing and people's labels."""
