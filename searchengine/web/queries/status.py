"""The state of the collection: its counts, its skipped files and its corrections."""

from searchengine.resources import sql
from searchengine.search.searcher import Searcher
from searchengine.store.database import Row
from searchengine.web.queries.lookup import once_a_snapshot


@once_a_snapshot
def counts(searcher: Searcher) -> Row:
    """As they stood when the snapshot was first asked."""
    snapshot = searcher.snapshot
    (found,) = snapshot.rows(sql("search/status"))
    return found | {"skipped": snapshot.value("SELECT count(*) FROM skipped")}


def photo_count(searcher: Searcher) -> int:
    return len(searcher.postings.image_ids)


def skipped_files(searcher: Searcher, limit: int, offset: int) -> list[Row]:
    return searcher.snapshot.rows("FROM skipped LIMIT ? OFFSET ?", [limit, offset])


def corrections_since_training(searcher: Searcher) -> int:
    query = (
        "SELECT count(*) FROM internal.corrections "
        "WHERE epoch(made_at::TIMESTAMPTZ) > (SELECT coalesce(epoch(max(trained_at)::TIMESTAMPTZ "
        "- to_seconds(arg_max(seconds, trained_at))), 0) FROM runs)"
    )
    return int(searcher.snapshot.value(query))


def correction_steps(searcher: Searcher, only_gone: bool, limit: int, offset: int) -> list[Row]:
    """A row for each step that a person took, newest first, with the first few of its photos."""
    parameters = {"only_gone": only_gone, "limit": limit, "offset": offset}
    query = sql("web/correction_steps").format(corrections=sql("search/corrections").strip("; \n"))
    return searcher.snapshot.rows(query, parameters)
