"""Finds `sql/`, `templates/` and `static/`, in a wheel or in a checkout."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent


def resource_folder(name: str) -> Path:
    in_checkout = _PACKAGE.parent / name
    return in_checkout if (_PACKAGE.parent / "pyproject.toml").exists() else _PACKAGE / name


@cache
def sql(name: str) -> str:
    """The text of `sql/NAME.sql`."""
    return (resource_folder("sql") / f"{name}.sql").read_text(encoding="utf-8")
