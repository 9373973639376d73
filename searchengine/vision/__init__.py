"""Pixels to regions and vectors."""
