"""The stages of a run: scan, files, keywords, embed, train and annotate."""
