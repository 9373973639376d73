"""The options that describe a table."""

from typing import Any

import click

TABLE_OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "file_column": ("--file-column", {"help": "The column that names each photo."}),
    "keyword_columns": ("--keyword-column", {"multiple": True, "help": "A column of keywords."}),
    "person_columns": ("--person-column", {"multiple": True, "help": "A column of people."}),
    "place_columns": ("--place-column", {"multiple": True, "help": "A column of places."}),
    "caption_column": ("--caption-column", {"help": "The column of captions."}),
    "date_column": ("--date-column", {"help": "The column of capture dates."}),
    "identifier_column": ("--identifier-column", {"help": "The column of catalogue numbers."}),
    "private_columns": (
        "--private-column",
        {"multiple": True, "help": "A column that visitors are never shown."},
    ),
    "skip_columns": ("--skip-column", {"multiple": True, "help": "A column to leave out."}),
    "date_order": (
        "--date-order",
        {"type": click.Choice(["dmy", "mdy"]), "metavar": None, "help": "How to read 01/02/2003."},
    ),
    "keyword_separator": (
        "--keyword-separator",
        {"metavar": "TEXT", "help": "What stands between keywords in a cell."},
    ),
    "encoding": ("--encoding", {"help": "The table's text encoding, such as cp1252."}),
    "sheet": ("--sheet", {"help": "The worksheet of an xlsx file."}),
}
