"""Runs the SQL of the index's owner. The web console, which trusts nobody, has its own runner."""

from contextlib import closing
from typing import TYPE_CHECKING, Any, NamedTuple

import duckdb

from searchengine.errors import SearchEngineError
from searchengine.store.layout import IndexFolder
from searchengine.store.snapshot import open_published

if TYPE_CHECKING:
    import pandas

_CHANGES = {"INSERT", "UPDATE", "DELETE", "MERGE_INTO", "CREATE", "ALTER", "DROP"}


class Table(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]

    def to_pandas(self) -> "pandas.DataFrame":
        """Needs pandas, which searchengine does not install."""
        import pandas

        return pandas.DataFrame(self.rows, columns=self.columns)


def run_query(folder: IndexFolder, query: str, parameters: object = None) -> Table:
    # A connection of its own, so that no statement can disturb a search.
    with closing(open_published(folder)) as snapshot:
        snapshot.describe()
        connection = snapshot.connection
        try:
            statements = connection.extract_statements(query)
            if not statements:
                raise SearchEngineError("The query is empty; try `SHOW TABLES`.")
            last = statements[-1]
            # A PIVOT arrives as several statements, which end in a SELECT.
            if last.type.name in _CHANGES:
                raise SearchEngineError(
                    f"`sql` only reads; keep tables of your own in {folder.user_copy}."
                )
            result = connection.execute(query, parameters)
            return Table([column[0] for column in result.description], result.fetchall())
        except duckdb.Error as error:
            raise SearchEngineError(str(error)) from error
