"""Blobs, EM, refinements, annotation and calibration."""
