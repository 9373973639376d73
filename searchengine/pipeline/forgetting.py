"""Takes folders, tables and exclusions out of an index. Photos and corrections are left alone."""

import hashlib
import os

from msgspec.structs import replace

from searchengine.collection.paths import display, is_inside, location
from searchengine.errors import SearchEngineError
from searchengine.pipeline import erasure
from searchengine.pipeline.excluding import with_exclusions, without_exclusions
from searchengine.pipeline.request import Summary
from searchengine.pipeline.run import Run
from searchengine.pipeline.stages import tables
from searchengine.pipeline.stages.identities import stop_awaiting
from searchengine.pipeline.stages.keywords import refresh_keywords
from searchengine.pipeline.stages.scan import forget_skipped
from searchengine.recipes import Settings
from searchengine.store.problems import drop_problems, record_problems
from searchengine.store.work import Work


def forget(run: Run, paths: list[bytes], patterns: list[str]) -> Summary:
    """It is decided in one transaction. If the rest is interrupted, any later run finishes it."""
    work, settings = run.work, run.settings
    is_repeated = work.get("forgetting") == _digest(work, paths, patterns)
    if not (is_repeated and (erasure.is_owed(work) or work.is_stale("publication"))):
        if unknown := [pattern for pattern in patterns if pattern not in settings.exclude]:
            raise _not_in_the_index(unknown[0])
        settings = without_exclusions(settings, patterns)
        with work.change("tables", "captions"):
            before = work.value("SELECT count(*) FROM files")
            for path in dict.fromkeys(paths):
                settings = _forget(work, settings, path)
            run.summary.removed = before - work.value("SELECT count(*) FROM files")
            work.set("settings", settings)
            work.set("forgetting", _digest(work, paths, patterns))
            if paths:
                stop_awaiting(work)
                work.owe_erasure(at_once=True)
        run.settings = settings
    if erasure.is_owed(work):
        erasure.announce(work)
    run.put_off_new_recipe()
    drop_problems(work.folder, [*map(display, paths), *patterns])
    record_problems(work.folder, "keywords", refresh_keywords(work, run.settings))
    summary = run.finish("if due")
    work.unset("forgetting")
    return summary


def _digest(work: Work, paths: list[bytes], patterns: list[str]) -> str:
    """Of a request and of the index's sources: once one is named again, it is a new request."""
    listed = work.execute("SELECT path FROM keyword_tables ORDER BY 1").fetchall()
    sources = work.roots(), listed, work.settings.exclude, work.settings.word_list
    return hashlib.sha256(repr((paths, patterns, sources)).encode()).hexdigest()


def _forget(work: Work, settings: Settings, path: bytes) -> Settings:
    if settings.word_list == os.fsdecode(path):
        work.set("word list", None)
        return replace(settings, word_list=None)
    if table_id := work.value("SELECT table_id FROM keyword_tables WHERE path = ?", [path]):
        tables.clear_table(work, table_id)
        work.execute("DELETE FROM keyword_tables WHERE table_id = ?", [table_id])
        return settings

    real, is_known = os.path.realpath(path), False
    is_part = any(is_inside(path, root) for root in work.roots())
    for folder_id, root in work.execute("SELECT folder_id, path FROM folders").fetchall():
        real_root = os.path.realpath(root)
        if root == path or real_root == real or (is_part and is_inside(root, path)):
            is_known = True
            _forget_files(work, folder_id, root, root)
            work.execute("DELETE FROM folders WHERE folder_id = ?", [folder_id])
        elif is_inside(path, root) or is_inside(real, real_root):
            # Or the next run would find it again, through the folder around it.
            part = (
                path if is_inside(path, root) else location(root, os.path.relpath(real, real_root))
            )
            is_known |= _forget_files(work, folder_id, root, part) or os.path.lexists(part)
            settings = _left_out(settings, os.fsdecode(part))
    if not is_known:
        raise _not_in_the_index(display(path))
    return settings


def _forget_files(work: Work, folder_id: int, root: bytes, part: bytes) -> bool:
    """Those of a folder that are `part` or lie in it. Tells whether there were any."""

    def in_part(table: str, column: str) -> list[tuple[int, bytes]]:
        query = f"SELECT {column}, relative FROM {table} WHERE folder_id = ?"
        rows = work.execute(query, [folder_id]).fetchall()
        places = ((row, location(root, row[1])) for row in rows)
        return [row for row, at in places if part in (root, at) or is_inside(at, part)]

    files = in_part("files", "image_id")
    work.remove_images([image_id for image_id, _ in files])
    forget_skipped(work, in_part("skipped", "folder_id"))
    return bool(files)


def _left_out(settings: Settings, path: str) -> Settings:
    if path in settings.exclude:
        return settings
    return replace(with_exclusions(settings, [path], []), forgotten=[*settings.forgotten, path])


def _not_in_the_index(name: str) -> SearchEngineError:
    return SearchEngineError(
        f"{name} is not one of the index's folders, tables or exclusions, which "
        "`searchengine status` lists, nor does it lie in one."
    )
