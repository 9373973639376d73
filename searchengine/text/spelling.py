"""Slips of the keyboard."""

from collections.abc import Collection


def allowed_slips(text: str) -> int:
    """How many letters may be added, dropped, changed or swapped before it is another word."""
    return 0 if len(text) < 3 else 1 if len(text) < 7 else 2


def close_spellings(text: str, names: Collection[str], count: int = 8) -> list[str]:
    """Closest first."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    found = process.extract(
        text, list(names), scorer=OSA.distance, score_cutoff=allowed_slips(text), limit=count
    )
    return [name for name, _, _ in found]
