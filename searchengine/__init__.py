"""Image search that learns a collection's own keywords by translating regions to words."""
