"""Checks the folders and tables that a request names, and only then remembers them."""

import os

from searchengine.collection.folders import Scan
from searchengine.collection.paths import display, is_inside
from searchengine.pipeline.excluding import with_exclusions, without_exclusions
from searchengine.pipeline.request import Request
from searchengine.pipeline.stages import tables
from searchengine.pipeline.stages.scan import scan_folders, scanned_files
from searchengine.progress import Progress
from searchengine.recipes import Settings
from searchengine.store.work import Work


def check_sources(
    work: Work, request: Request, settings: Settings, progress: Progress
) -> tuple[Settings, dict[bytes, Scan]]:
    """The settings with the request's exclusions, and a scan of each folder, new ones included."""
    roots = work.roots()
    known = {os.path.realpath(root) for root in roots}
    named = {os.path.realpath(root): root for root in request.folders}
    added = [root for real, root in named.items() if real not in known]
    recalled = [each for each in settings.forgotten if os.fsencode(os.path.realpath(each)) in named]
    settings = without_exclusions(settings, recalled)
    settings = with_exclusions(settings, request.exclude, [*roots, *added])
    scans = scan_folders(roots, added, settings.exclusions, work.folder)

    listed = {path for (path,) in work.execute("SELECT path FROM keyword_tables").fetchall()}
    for path in request.tables:
        if path not in listed or request.table_options:
            options = tables.requested_options(work, path, request.table_options)
            files = dict.fromkeys(scanned_files(scans)) | tables.indexed_files(work)
            tables.preview_table(path, options, list(files), progress)
    for root in roots if named else ():
        real = os.path.realpath(root)
        if not any(real == other or is_inside(real, other) for other in named):
            progress.say(
                f"This index also holds {display(root)}, named earlier; `searchengine forget` "
                "takes that out, and --index keeps collections apart."
            )
    return settings, scans


def remember_sources(work: Work, request: Request, scans: dict[bytes, Scan]) -> None:
    known, named = work.roots(), {os.path.realpath(root) for root in request.folders}
    for root in scans:
        if root not in known:
            work.add_folder(root, holds_tokens=False)
        elif os.path.realpath(root) in named:
            work.claim_folder(root)
    for path in request.tables:
        tables.add_table(work, path, request.table_options)
