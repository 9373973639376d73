"""Makes a large synthetic collection from a real index, without training or annotating.

Each photo is a real one, moved along one of a few fixed directions and blurred with noise. It
keeps the real one's regions, strongest blobs and stored predictions. Each real word becomes
several, one for each direction, so that there are about 2,000. A fifth of the photos are
keyworded, every photo has a record of ten fields, and a thesaurus has 50,000 terms in three
levels. There are no files and no thumbnails.
"""

import math
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
import numpy as np
from common import report

from searchengine import Index
from searchengine.arrays import Array
from searchengine.pipeline.publishing import publish
from searchengine.progress import Progress
from searchengine.store import database, parts
from searchengine.store.correcting import note_learned
from searchengine.store.corrections import CorrectionLog
from searchengine.store.entries import Correction
from searchengine.store.layout import IndexFolder
from searchengine.store.manifest import Manifest, require_manifest, switch_to
from searchengine.store.snapshot import TABLES_FILE, Snapshot
from searchengine.store.text_vectors import READ, text_folder
from searchengine.store.vectors import Shape
from searchengine.store.work import Work, open_work

WORDS, TERMS, TITLE_WORDS = 2000, 50_000, 20_000
BRANCHES, GROUPS = 50, 1000
"""The first terms are the thesaurus's top level, and the next its middle."""
CREATORS = 200
RIGHTS = ["cleared", "cleared", "all rights reserved", "not cleared", "embargoed"]
SHIFT, NOISE = 0.35, 0.45
"""As shares of a real vector's length."""

_BATCH, _POOL = 5000, 1024
_SCRIPT = Path(__file__).with_suffix(".sql")


def term(number: int) -> str:
    """A word of no language, and another for each number."""
    syllables = [consonant + vowel for consonant in "bdfgklmnprtv" for vowel in "aeiou"]
    return "".join(syllables[number // 60**place % 60] for place in range(3)) + "q"


def title_word(rank: int) -> str:
    return term(TERMS + rank)


def identifier(image_id: int) -> str:
    return f"RPA_{1900 + (image_id - 1) // 10000}_{(image_id - 1) % 10000:04}"


def make_collection(real: Index, path: Path, count: int, thesaurus: bool = True) -> None:
    source, random = real.snapshot, np.random.default_rng(count)
    settings = source.manifest.settings
    shown = source.columns("SELECT DISTINCT picture_id FROM images WHERE picture_id NOTNULL")
    directions = math.ceil(WORDS / source.value("SELECT count(*) FROM lexicon.model_words"))
    made = {
        "n": np.arange(count, dtype=np.int32),
        "original": random.choice(np.sort(shown["picture_id"]), count),
        "direction": random.integers(directions, size=count, dtype=np.int32),
    }
    with open_work(IndexFolder(path)) as work, ThreadPoolExecutor(1) as pool:
        folder = work.folder.vectors(settings.analysis)
        writing = pool.submit(_write_vectors, source, folder, made["original"], made["direction"])
        _fill(work, source, made, directions)
        if thesaurus:
            _add_thesaurus(work)
        work.set(f"shape {settings.analysis}", writing.result().files)
        work.set("settings", msgspec.to_builtins(settings))
        started = time.perf_counter()
        manifest = publish(work, settings, Progress(), "never")
        report("publish the records and words", f"{time.perf_counter() - started:,.0f} s")
        switch_to(work.folder, _copy_model(work, source, manifest))


def prepare_for_training(path: Path) -> None:
    """Gives the working database the regions, which only annotating reads."""
    with open_work(IndexFolder(path)) as work:
        manifest = require_manifest(work.folder)
        segment = work.folder.published / manifest.segments[0].name / TABLES_FILE
        with database.attached(work.connection, segment, "segment", "READ_ONLY"):
            work.execute(
                "DELETE FROM picture_regions; INSERT INTO picture_regions "
                "SELECT ?, picture_id, region, area, box_left, box_top, box_right, box_bottom, "
                "outline FROM segment.regions",
                [manifest.analysis],
            )


def _statements(section: str) -> str:
    return _SCRIPT.read_text().split(f"-- {section}\n")[1].split("\n-- ")[0]


def _fill(work: Work, source: Snapshot, made: dict[str, Array], directions: int) -> None:
    """The working database, as an index run would leave it."""
    stride = source.value("SELECT max(word_id) FROM catalog.vocabulary")
    work.new_ids("word_ids", stride * directions)
    work.execute("ATTACH ':memory:' AS scratch; SET search_path = 'work,scratch'")
    for name, columns in {
        "made": made,
        "terms": {
            "number": np.arange(TERMS + TITLE_WORDS),
            "term": np.array([term(n) for n in range(TERMS + TITLE_WORDS)]),
        },
        "real_words": source.columns(
            "SELECT word_id, key, word, kind FROM catalog.vocabulary "
            "WHERE photos > 0 OR word_id IN (SELECT word_id FROM lexicon.model_words)"
        ),
        "real_keywords": source.columns(
            "SELECT picture_id AS original, word_id FROM catalog.stated_keywords "
            "JOIN images USING (image_id) WHERE picture_id NOTNULL"
        ),
    }.items():
        database.create_from_columns(work.connection, f"scratch.{name}", columns)
    variables = {
        "analysis": source.manifest.analysis, "stride": stride, "directions": directions,
        "terms": TERMS, "first_leaf": BRANCHES + GROUPS, "title_words": TITLE_WORDS,
        "creators": CREATORS, "rights": RIGHTS,
    }  # fmt: skip
    for name, value in variables.items():
        work.execute(f"SET VARIABLE {name} = ?", [value])
    work.execute(_statements("The working database."))


def _add_thesaurus(work: Work) -> None:
    work.execute(_statements("The thesaurus's terms as keywords."))
    words = [word for (word,) in work.execute("SELECT word FROM words").fetchall()]
    leaves = [*words, *map(term, range(BRANCHES + GROUPS, TERMS - len(words)))]
    rules = [(term(BRANCHES + n), term(n % BRANCHES)) for n in range(GROUPS)]
    rules += [(leaf, term(BRANCHES + n % GROUPS)) for n, leaf in enumerate(leaves)]
    CorrectionLog(work.folder).record([Correction("broader", *each) for each in rules], "benchmark")


def _copy_model(work: Work, source: Snapshot, manifest: Manifest) -> Manifest:
    """The real lexicon with a row for each new word, and one segment for all pictures."""
    real, published = source.manifest, work.folder.published
    lexicon = shutil.copytree(source.part(real.lexicon), published / real.lexicon)
    # Or a server would start to learn the thesaurus, beside all that is being timed.
    note_learned(lexicon, manifest.corrections_version)
    pictures = range(manifest.picture_count)
    segment = parts.write_segment(work, real.analysis, pictures, [])
    for n, each in enumerate(real.segments):
        file = database.literal(source.part(each.name) / TABLES_FILE)
        work.execute(f"ATTACH {file} AS real_{n} (READ_ONLY)")
    for table in ("predictions", "regions", "region_blobs"):
        union = " UNION ALL ".join(f"FROM real_{n}.{table}" for n in range(len(real.segments)))
        work.execute(f"CREATE TABLE scratch.real_{table} AS {union}")
    connection, options = work.connection, "ROW_GROUP_SIZE 32768"
    with (
        database.attached(connection, lexicon / TABLES_FILE, "lexicon", options),
        database.attached(connection, published / segment.name / TABLES_FILE, "segment", options),
    ):
        work.execute(_statements("The model's tables."))
    return msgspec.structs.replace(
        manifest, lexicon=real.lexicon, run_id=real.run_id, segments=[segment]
    )


class _Perturber:
    """In bytes throughout, with noise from a pool: a million photos have 6 GB of region vectors."""

    def __init__(self, real: Array, directions: int, random: np.random.Generator) -> None:
        self._random = random
        self._real = np.round(real * 0.6).astype(np.int8)
        spread, width = self._real.std(), real.shape[1]
        shifts = random.normal(0, SHIFT * spread, (directions, 1, width))
        noise = random.normal(0, NOISE * spread / 2**0.5, (2, _POOL, width))
        self._shifted = (shifts + noise[0]).round().clip(-30, 30).astype(np.int8)
        self._noise = noise[1].round().clip(-20, 20).astype(np.int8)

    def __call__(self, rows: Array, directions: Array) -> Array:
        first, second = self._random.integers(_POOL, size=(2, len(rows)))
        vectors = self._real[rows]
        vectors += self._shifted[directions, first]
        vectors += self._noise[second]
        return vectors


def _write_vectors(source: Snapshot, folder: Path, originals: Array, directions: Array) -> Shape:
    real, random, text = source.pictures, np.random.default_rng(0), source.manifest.text_model
    kinds = directions.max() + 1
    photos, regions = (
        _Perturber(v, kinds, random) for v in (real.photo_vectors, real.region_vectors)
    )
    shape = {}
    for start in range(0, len(originals), _BATCH):
        rows, turns = originals[start : start + _BATCH], directions[start : start + _BATCH]
        counts, inner = np.diff(real.region_starts)[rows], real.regions_of(rows)
        for name, array in {
            "region_counts": counts.astype(np.uint8),
            "region_areas": real.region_areas[inner],
            "region_vectors": regions(inner, np.repeat(turns, counts)),
            "photo_vectors": photos(rows, turns),
        }.items():
            shape[name] = _append(folder / f"{name}.bin", array)
        if text:
            # Not perturbed, so that descriptions fit as well as they really do.
            for name, array in {
                "photo_vectors": real.text_vectors[rows],
                "region_vectors": real.region_text_vectors[inner],
                "states": np.full(len(rows), READ, np.uint8),
            }.items():
                _append(text_folder(folder, text.name) / f"{name}.bin", array)
    return Shape(shape)


def _append(path: Path, array: Array) -> tuple[str, list[int]]:
    """Returns the file's type and size. Unlike the indexer it does not wait for the disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        file.write(array.data)
        return array.dtype.str, [file.tell() // array[:1].nbytes, *array.shape[1:]]
