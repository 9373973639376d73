"""The errors that people see: each is one sentence that names the cause and the remedy."""


class SearchEngineError(Exception):
    """Something the user can put right. The front doors show it without a traceback."""


class UnreadablePhotoError(SearchEngineError):
    """One file cannot be read. An index run lists it with this reason and goes on."""
