"""Finds `sql/`, `templates/` and `static/`, in a wheel or in a checkout."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent


def resource_folder(name: str) -> Path:
    in_checkout = _PACKAGE.parent / name
    return in_checkout if (_PACKAGE.parent / "pyproject.toml").exists() else _PACKAGE / name


@cache
def sql(name: str) -> str:
    """The text of `sql/NAME.sql`, or of the files in the folder `sql/NAME/` in order of name."""
    path = resource_folder("sql") / name
    files = sorted(path.glob("*.sql")) if path.is_dir() else [path.with_suffix(".sql")]
    return "".join(file.read_text(encoding="utf-8") for file in files)
