"""Parsing and ranking a query."""
