"""The manual's SQL, against the searches that it says it counts."""

import re
from pathlib import Path

MANUAL = (Path(__file__).parents[2] / "docs" / "sql.md").read_text(encoding="utf-8")


def test_its_counts_are_those_of_the_searches(archive, shared_index):
    counts = re.findall(r"```sql\n-- (.*?)\n(.*?)```", MANUAL, re.DOTALL)
    assert len(counts) >= 5
    for query, statement in counts:
        index = archive if query.startswith(("bear", "rights")) else shared_index
        assert index.sql(statement).rows[0][0] == index.search(query).total > 0, query


def test_it_lists_every_table_that_search_reads(archive):
    views = archive.sql(
        "SELECT view_name FROM duckdb_views() "
        "WHERE NOT internal AND database_name = 'memory' AND schema_name = 'main'"
    ).rows
    lasting = {name for (name,) in views} - set(archive.snapshot.result_tables)
    assert lasting <= set(re.findall(r"^\| `(\w+)` \|", MANUAL, re.MULTILINE))
