"""Photos and what people wrote about them: folders, decoding, metadata and tables."""
