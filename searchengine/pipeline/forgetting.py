"""Takes folders, tables and exclusions out of an index. Photos and corrections are left alone."""

import os
from dataclasses import replace

from searchengine.collection.folders import display
from searchengine.errors import SearchEngineError
from searchengine.pipeline.request import Summary
from searchengine.pipeline.run import Run
from searchengine.pipeline.stages import tables
from searchengine.pipeline.stages.keywords import refresh_keywords
from searchengine.store.work import Work


def forget(run: Run, paths: list[bytes], patterns: list[str]) -> Summary:
    work = run.work
    folders = dict(work.execute("SELECT path, folder_id FROM folders").fetchall())
    keyword_tables = dict(work.execute("SELECT path, table_id FROM keyword_tables").fetchall())
    if run.settings.word_list and os.fsencode(run.settings.word_list) in paths:
        paths = [path for path in paths if os.fsdecode(path) != run.settings.word_list]
        with work.change():
            work.set("word list", None)
        run.remember(replace(run.settings, word_list=None))
    unknown = [display(path) for path in paths if path not in folders | keyword_tables]
    unknown += [pattern for pattern in patterns if pattern not in run.settings.exclude]
    if unknown:
        raise SearchEngineError(
            f"{unknown[0]} is not one of the index's folders, tables or exclusions, which "
            "`searchengine status` lists; `index --exclude` leaves out part of a folder."
        )

    with work.change("captions"):
        for path in paths:
            if path in folders:
                run.summary.removed += _forget_folder(work, folders[path])
            else:
                tables.clear_table(work, keyword_tables[path])
                work.execute("DELETE FROM keyword_tables WHERE path = ?", [path])
        unused = _drop_unused_pictures(work) if run.summary.removed else []
    exclude = [pattern for pattern in run.settings.exclude if pattern not in patterns]
    run.remember(replace(run.settings, exclude=exclude))
    refresh_keywords(work, run.settings)
    summary = run.finish("now" if paths else "if due")
    for picture in unused:
        work.folder.thumbnail(*picture).unlink(missing_ok=True)
    return summary


def _forget_folder(work: Work, folder_id: int) -> int:
    listed = work.execute("SELECT image_id FROM files WHERE folder_id = ?", [folder_id])
    image_ids = [image_id for (image_id,) in listed.fetchall()]
    work.remove_images(image_ids)
    for table in ("folders", "skipped"):
        work.execute(f"DELETE FROM {table} WHERE folder_id = ?", [folder_id])
    return len(image_ids)


def _drop_unused_pictures(work: Work) -> list[tuple[str, int]]:
    """Their thumbnails go, so they must count as unseen should they come back."""
    return work.execute(
        "DELETE FROM pictures WHERE (picture_key, orientation) NOT IN "
        "(SELECT picture_key, orientation FROM files) RETURNING picture_key, orientation"
    ).fetchall()
