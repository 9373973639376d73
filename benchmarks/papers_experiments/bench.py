"""What the experiments share: indexes of the data, and Markdown tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from searchengine import Index
from searchengine.evaluation.evaluating import Evaluation

Row = dict[str, Any]
MEASURES = {"kl_divergence": "KL", "normalized_score": "NS", "prediction_rate": "PR"}


@dataclass(frozen=True)
class Trained:
    index: Index
    folder: Path

    def on(self, photos: str, masks: bool = False) -> Evaluation:
        """`photos` is train, test or novel."""
        masks_folder = self.folder / "masks" if masks else None
        return self.index.evaluate(self.folder / f"{photos}.csv", masks_folder)

    def iterations(self) -> list[Row]:
        table = self.index.sql("FROM iterations ORDER BY iteration")
        return [dict(zip(table.columns, row, strict=True)) for row in table.rows]


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path
    workers: int | None

    def tokens(self, name: str, recipe: str = "thesis", **training: Any) -> Trained:
        folder, index = self.data / "tokens" / name, Index(self.work / f"tokens-{name}")
        index.index(tokens=folder / "train.csv", recipe=recipe, workers=self.workers, **training)
        return Trained(index, folder)

    def photos(self, name: str, recipe: str = "thesis", **training: Any) -> Trained:
        folder, index = self.data / name, Index(self.work / f"{name}-{recipe}")
        index.index(
            folder / "images", folder / "train.csv", recipe=recipe, workers=self.workers, **training
        )
        return Trained(index, folder)


def beside(ours: float, published: float | None, places: int = 4) -> str:
    return f"{ours:,.{places}f}" + ("" if published is None else f" ({published:,.{places}f})")


def recall_precision(row: Row | None, published: Sequence[float] = (), places: int = 2) -> str:
    def pair(values: Sequence[float]) -> str:
        return ", ".join(f"{value:.{places}f}" for value in values)

    ours = pair([row["recall"], row["precision"]]) if row else "–"
    return f"{ours} ({pair(published)})" if published else ours


def by_word(rows: Iterable[Row], **wanted: object) -> dict[str, Row]:
    return {row["word"]: row for row in rows if wanted.items() <= row.items()}


def cluster_with(word: str, rows: dict[str, Row]) -> Row | None:
    return next((row for name, row in rows.items() if word in name.split(" + ")), None)


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"**{title}**\n")
    for row in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(map(str, row))} |")
    print(flush=True)
