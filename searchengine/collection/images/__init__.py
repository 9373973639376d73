"""Opens and decodes image files."""
