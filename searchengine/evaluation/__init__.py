"""Measures, baselines and held-out runs."""
