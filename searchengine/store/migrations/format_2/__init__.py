"""From format 1, that of the first release."""
