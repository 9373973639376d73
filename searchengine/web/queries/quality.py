"""What the trainings measured on held-out photos."""

import json
from typing import NamedTuple

from searchengine.search.searcher import Searcher
from searchengine.store.database import Row
from searchengine.web.queries.lookup import once_a_snapshot

_RUNS_SHOWN = 20
_WORDS_PLOTTED = 600


class Quality(NamedTuple):
    scores: Row
    """Of the model in use, or a `statement` of why there are none."""
    runs: list[Row]
    """Newest first."""
    words: list[Row]
    """Those with most held-out photos."""
    sweep: list[Row]
    calibration: list[Row]
    iterations: list[Row]


@once_a_snapshot
def quality(searcher: Searcher) -> Quality:
    snapshot = searcher.snapshot

    def rows(table: str, rest: str) -> list[Row]:
        return snapshot.rows(f"FROM {table} {rest}") if table in snapshot.result_tables else []

    runs = snapshot.rows(f"FROM runs ORDER BY run_id DESC LIMIT {_RUNS_SHOWN}")
    return Quality(
        scores=json.loads(runs[0]["scores"]) if runs else {},
        runs=runs,
        words=rows(
            "word_scores",
            "JOIN (SELECT word_id, word FROM words) USING (word_id) "
            f"ORDER BY support DESC, word LIMIT {_WORDS_PLOTTED}",
        ),
        sweep=rows("threshold_sweep", "ORDER BY threshold"),
        calibration=rows("calibration", "ORDER BY low"),
        iterations=rows("iterations", "WHERE log_likelihood NOTNULL ORDER BY codebook, iteration"),
    )
