"""The papers' own way of seeing: normalized cuts, and 30 features a region."""
