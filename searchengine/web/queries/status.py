"""The state of the collection: its counts, its skipped files and its corrections."""

from searchengine.resources import sql
from searchengine.search.searcher import Searcher
from searchengine.store.database import Row
from searchengine.web.queries.lookup import until_corrected


@until_corrected
def counts(searcher: Searcher) -> Row:
    snapshot = searcher.snapshot
    (found,) = snapshot.rows(sql("search/status"))
    return found | {
        "skipped": snapshot.value("SELECT count(*) FROM skipped"),
        "done": snapshot.value("SELECT count(*) FROM internal.done"),
    }


def skipped_files(searcher: Searcher, limit: int, offset: int) -> list[Row]:
    return searcher.snapshot.rows("FROM skipped LIMIT ? OFFSET ?", [limit, offset])


def correction_steps(
    searcher: Searcher, author: str | None, only_gone: bool, limit: int, offset: int
) -> list[Row]:
    """A row for each step that a person took, newest first, with the first few of its photos."""
    parameters = {"author": author, "only_gone": only_gone, "limit": limit, "offset": offset}
    query = sql("web/correction_steps").format(corrections=sql("search/corrections").strip("; \n"))
    return searcher.snapshot.rows(query, parameters)


def authors(searcher: Searcher) -> list[Row]:
    """Each `author`, with their number of `steps`; the busiest first."""
    return searcher.snapshot.rows(
        "SELECT author, count(DISTINCT batch) AS steps FROM internal.corrections "
        "WHERE author NOTNULL GROUP BY author ORDER BY steps DESC, author"
    )
