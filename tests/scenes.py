"""Small collections of composed photos whose contents are known."""

from pathlib import Path
from typing import NamedTuple

from searchengine.demo import compose_scene


class Scenes(NamedTuple):
    folder: Path
    table: Path
    words: dict[str, list[str]]
    """What each file shows, by name, whether or not the table says so."""
    untagged: list[str]


def save_scene(path, seed, **options):
    """Write one photo, and return the words for it."""
    scene, words = compose_scene(seed)
    path.parent.mkdir(parents=True, exist_ok=True)
    scene.reduce(2).save(path, **options)
    return words


def make_scenes(parent, count, keyworded):
    folder, table = parent / "photos", parent / "keywords.csv"
    words = {f"{n:03}.jpg": save_scene(folder / f"{n:03}.jpg", n) for n in range(1, count + 1)}
    rows = [f"{name},{';'.join(words[name])}\n" for name in list(words)[:keyworded]]
    table.write_text("file,keywords\n" + "".join(rows))
    return Scenes(folder, table, words, list(words)[keyworded:])
