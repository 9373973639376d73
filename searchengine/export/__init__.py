"""Words back out of an index: tables for other programs, and XMP sidecars for photo managers."""
