"""Makes a large synthetic collection by perturbing the stored vectors of a real index.

Each photo is a real one, moved along one of eight fixed directions and blurred with noise. A real
keyword becomes eight words, one for each direction, of which the 2,000 commonest are kept. A fifth
of the photos are keyworded. There are no files and no thumbnails.
"""

from dataclasses import asdict
from pathlib import Path

import numpy as np

from searchengine import Index
from searchengine.arrays import Array
from searchengine.pipeline.publishing import publish
from searchengine.progress import Progress
from searchengine.recipes import Settings
from searchengine.store.database import create_from_columns
from searchengine.store.layout import IndexFolder
from searchengine.store.vectors import append_vectors
from searchengine.store.work import open_work

DIRECTIONS, WORDS, KEYWORDED_EVERY, BATCH = 8, 2000, 5, 20_000
SHIFT, NOISE = 0.35, 0.45
"""As shares of a real vector's length."""

_ROWS = """
INSERT INTO pictures SELECT getvariable('analysis'), n, md5(n::VARCHAR), 1 FROM made;
INSERT INTO picture_regions
SELECT getvariable('analysis'), n, real_regions.* EXCLUDE (original)
FROM made JOIN real_regions USING (original) ORDER BY n, region;
INSERT INTO files (
    image_id, folder_id, relative, stamp, mounted, location, path,
    picture_key, orientation, width, height, taken_at
)
SELECT
    n + 1, 1, encode(name), '', false, encode('/synthetic/' || name), '/synthetic/' || name,
    md5(n::VARCHAR), 1, 6000, 4000, TIMESTAMP '1990-01-01' + to_days((n // 100)::INTEGER)
FROM (SELECT n, printf('%d/%04d/%07d.jpg', 1990 + n // 36500, n // 100, n) AS name FROM made);
CREATE TEMP TABLE said AS
SELECT n + 1 AS image_id, word || chr(97 + direction::INTEGER) AS word
FROM made JOIN real_keywords USING (original) WHERE n % {every} = 0;
INSERT INTO statements SELECT image_id, 'file', NULL, word, word, 'thing' FROM said
WHERE word IN (SELECT word FROM said GROUP BY word ORDER BY count(*) DESC, word LIMIT {words});
"""


class _Perturber:
    def __init__(self, real: Array, random: np.random.Generator) -> None:
        self._real, self._random = real, random
        spread = real.astype(np.float32).std()
        self._shifts = random.normal(0, SHIFT * spread, (DIRECTIONS, real.shape[1])).astype(
            np.int16
        )
        # The sum of two rows of a pool is as good as fresh noise, and far quicker to draw.
        pool = random.normal(0, NOISE * spread / 2**0.5, (8192, real.shape[1]))
        self._pool = pool.round().astype(np.int16)

    def __call__(self, rows: Array, directions: Array) -> Array:
        vectors = self._shifts[directions] + self._real[rows]
        for _ in range(2):
            vectors += self._pool[self._random.integers(len(self._pool), size=len(rows))]
        return vectors.clip(-127, 127).astype(self._real.dtype)


def make_collection(real: Index, path: Path, count: int) -> None:
    """Fills the working database as an index run would. It has no model until `train`."""
    source, random = real.snapshot, np.random.default_rng(count)
    photos, settings = source.photos, Settings(open_vocabulary=False)
    keywords = source.columns(
        "SELECT picture_id AS original, word FROM keywords "
        "JOIN words USING (word_id) JOIN images USING (image_id)"
    )
    regions = source.columns(
        "SELECT picture_id AS original, region, area, box_left, box_top, box_right, box_bottom, "
        "outline FROM internal.regions"
    )
    originals = random.choice(np.unique(keywords["original"]), count)
    directions = random.integers(DIRECTIONS, size=count)
    wholes, parts = (_Perturber(v, random) for v in (photos.photo_vectors, photos.region_vectors))
    with open_work(IndexFolder(path)) as work:
        shape = work.shape(settings.analysis)
        for start in range(0, count, BATCH):
            rows, turns = originals[start : start + BATCH], directions[start : start + BATCH]
            counts, inner = np.diff(photos.region_starts)[rows], photos.regions_of(rows)
            vectors = {
                "region_counts": counts.astype(np.uint8),
                "region_areas": photos.region_areas[inner],
                "region_vectors": parts(inner, np.repeat(turns, counts)),
                "photo_vectors": wholes(rows, turns),
            }
            shape = append_vectors(work.folder.vectors(settings.analysis), shape, vectors)
        made = {"n": np.arange(count), "original": originals, "direction": directions}
        work.execute("ATTACH ':memory:' AS scratch; SET search_path = 'work,scratch'")
        for name, columns in (
            ("made", made),
            ("real_keywords", keywords),
            ("real_regions", regions),
        ):
            create_from_columns(work.connection, f"scratch.{name}", columns)
        work.execute("SET VARIABLE analysis = ?", [settings.analysis])
        work.execute(_ROWS.format(every=KEYWORDED_EVERY, words=WORDS))
        work.execute("INSERT INTO folders (path, holds_tokens) VALUES ('/synthetic', false)")
        work.set(f"shape {settings.analysis}", shape.files)
        work.set("settings", asdict(settings))
        publish(work, settings, Progress(), "never")
