"""What the pages show, as plain data. Knows nothing of HTTP.

A collection may hold millions of photos, so a page's queries follow the order in which tables are
stored, and whatever needs a whole table is worked out once a snapshot.
"""
