"""Clears away what is left of photos that have gone from the index, and reclaims the space.

Their thumbnails go with the next publish. Their vectors, regions and words are also in the model
and in the free blocks of the databases, so those are made anew, which takes as long as a training.
"""

import shutil
import time

import numpy as np
from msgspec.structs import replace

from searchengine.arrays import Array
from searchengine.recipes import RECIPES, Settings, analysis_name
from searchengine.resources import sql
from searchengine.store import database
from searchengine.store.manifest import clear_parts, require_manifest
from searchengine.store.problems import record_problems
from searchengine.store.text_vectors import copy_rows
from searchengine.store.vectors import Shape, copy_pictures, map_vectors
from searchengine.store.vocabulary import forget_unused_words
from searchengine.store.work import Work

QUICK_TO_ERASE = 10_000
"""With more pictures than this, the traces of a deleted photo may wait for a day."""
_ENOUGH_GONE = 0.05

_UNFINISHED = (
    "What was taken out of the index is not wholly erased yet; `searchengine train` finishes that."
)


def is_owed(work: Work) -> bool:
    return work.get("erase by") is not None


def is_due(work: Work, analysis: str) -> bool:
    stored = work.shape(analysis).rows("region_counts")
    live = work.value("SELECT count(DISTINCT picture_key) FROM files")
    is_worthwhile = stored <= QUICK_TO_ERASE or stored - live >= _ENOUGH_GONE * stored
    return bool(is_worthwhile or time.time() >= work.get("erase by"))


def announce(work: Work) -> None:
    """Until `conclude`, so that an interrupted erasure does not pass for a whole one."""
    record_problems(work.folder, "erasure", [_UNFINISHED])


def drop_thumbnails(work: Work) -> None:
    """Their pictures must count as unseen should they come back."""
    for picture in work.execute(sql("store/drop_unused_pictures")).fetchall():
        work.folder.thumbnail(*picture).unlink(missing_ok=True)


def compact(work: Work, settings: Settings, intact: dict[str, Shape] | None = None) -> Settings:
    """Leaves in work.duckdb and in new vector files only what a photo still has.

    After damage, `intact` says how much of each analysis can be kept.
    """
    drop_thumbnails(work)
    wanted = {vision.version for vision, _ in RECIPES.values()}
    wanted |= {analysis_name(each.analysis, 0) for each in (settings, work.settings)}
    sound = intact or {name: work.shape(name) for name in work.analyses()}
    sound |= {name: Shape() for name in sound if analysis_name(name, 0) not in wanted}
    kept = {name: _picture_ids(work, name, shape) for name, shape in sound.items()}
    has_gaps = any(len(ids) < work.shape(name).rows("region_counts") for name, ids in kept.items())
    number = settings.compactions + has_gaps
    renamed = {name: analysis_name(name, number) for name in kept if has_gaps}
    shapes = {old: _copy(work, old, new, sound[old], kept[old]) for old, new in renamed.items()}
    with work.change():
        for old, new in renamed.items():
            _renumber(work, old, new, shapes[old])
        work.set("settings", replace(work.settings, compactions=number))
        work.set("erasures", work.get("erasures", 0) + 1)
        for table in work.tables_of_images("results"):
            work.execute(
                f"DELETE FROM results.{table} WHERE image_id NOT IN (SELECT image_id FROM files)"
            )
        # The words of a folder that may be back by the next run keep their ids.
        if not work.value("SELECT count(*) FROM departed WHERE is_awaited"):
            forget_unused_words(work)
    return replace(settings, compactions=number)


def conclude(work: Work) -> None:
    """Once the compacted index is published, deletes all that neither it nor work.duckdb names."""
    folder, manifest = work.folder, require_manifest(work.folder)
    work.rewrite()
    listed = work.execute("SELECT picture_key, orientation FROM pictures").fetchall()
    thumbnails = {folder.thumbnail(*picture).name for picture in listed}
    for path in folder.thumbnails.glob("*/*"):
        if path.name not in thumbnails:
            path.unlink()
    clear_parts(folder, manifest.names)
    work.unset("erase by")
    record_problems(folder, "erasure", [])


def clear_old_vectors(work: Work) -> None:
    """After every run, since Windows refuses for as long as a server has them mapped."""
    in_use = {require_manifest(work.folder).analysis, *work.analyses()}
    for path in work.folder.analyses.glob("*"):
        if path.name not in in_use:
            shutil.rmtree(path, ignore_errors=True)


def _picture_ids(work: Work, analysis: str, within: Shape) -> Array:
    query = "SELECT picture_id FROM pictures WHERE analysis = ? AND picture_id < ? ORDER BY 1"
    listed = work.execute(query, [analysis, within.rows("region_counts")])
    return np.asarray(listed.fetchnumpy()["picture_id"])


def _copy(work: Work, old: str, new: str, sound: Shape, pictures: Array) -> Shape:
    source, target = work.folder.vectors(old), work.folder.vectors(new)
    shutil.rmtree(target, ignore_errors=True)
    if not len(pictures):
        return Shape()
    vectors = map_vectors(source, sound)
    shape = copy_pictures(vectors, pictures, target)
    copy_rows(source, target, pictures, vectors["region_counts"])
    return shape


def _renumber(work: Work, old: str, new: str, shape: Shape) -> None:
    work.unset(f"shape {old}")
    if shape.files:
        work.set(f"shape {new}", shape.files)
        names = {"old": database.literal(old), "new": database.literal(new)}
        work.execute(
            sql("store/renumber_pictures").format(**names, count=shape.rows("region_counts"))
        )
    for table in ("pictures", "picture_regions"):
        work.execute(f"DELETE FROM {table} WHERE analysis = ?", [old])
