"""How long-running work reports itself, whoever is listening."""


class Progress:
    """Listens and says nothing. The terminal and the status file each extend it."""

    def start(self, stage: str, total: int | None = None) -> None:
        """A new stage begins, ending the one before. `total` counts its steps, if known."""

    def advance(self, steps: int = 1) -> None:
        """The current stage has done this many more steps."""

    def say(self, message: str) -> None:
        """A sentence that the user should read now."""
