"""Brings an index of an earlier format up to date.

Migration N is the files of sql/migrations/N/, which run on work.duckdb in one transaction, and
then `upgrade(work)` of each module in `format_N`, both in order of name. After a kill those
functions run again, so each must do no harm a second time.
"""

import logging
import pkgutil
from contextlib import closing
from importlib import import_module

from msgspec.structs import replace

from searchengine.resources import sql
from searchengine.store import parts, user_copy
from searchengine.store.layout import FORMAT, IndexFolder, write_json
from searchengine.store.lock import IndexBusyError, indexer_lock
from searchengine.store.manifest import read_manifest, switch_to
from searchengine.store.snapshot import Snapshot
from searchengine.store.vocabulary import refresh_vocabulary
from searchengine.store.work import Work, connect_work, explaining_write_errors

_PATIENCE_SECONDS = 2

_log = logging.getLogger(__name__)


def upgrade(folder: IndexFolder) -> None:
    """Waits for another command that has begun the same, but not for an older release's indexer."""
    while folder.read_stamp().is_outdated:
        try:
            with (
                explaining_write_errors(folder, "upgrade"),
                indexer_lock(folder, _PATIENCE_SECONDS),
            ):
                _upgrade(folder)
        except IndexBusyError:
            if folder.read_stamp().format < FORMAT:
                raise


def _upgrade(folder: IndexFolder) -> None:
    if not (stamp := folder.read_stamp()).is_outdated:
        return
    _log.warning("Upgrading the index in %s to format %d, once.", folder.path, FORMAT)
    start = stamp.upgrading_from or stamp.format
    # From here on an older release refuses the index, rather than misreading half of it.
    stamp = stamp if stamp.id else folder.new_stamp()
    write_json(folder.stamp, replace(stamp, format=FORMAT, upgrading_from=start))
    with connect_work(folder) as work:
        for number in range(start + 1, FORMAT + 1):
            _migrate(work, number)
        _republish(work)
    write_json(folder.stamp, replace(folder.read_stamp(), upgrading_from=None))


def _migrate(work: Work, number: int) -> None:
    if work.get("format", 1) < number:
        with work.change():
            work.execute(sql(f"migrations/{number}"))
            work.set("format", number)
    package = import_module(f"{__name__}.format_{number}")
    for name in sorted(module.name for module in pkgutil.iter_modules(package.__path__)):
        import_module(f"{package.__name__}.{name}").upgrade(work)


def _republish(work: Work) -> None:
    """The published model and annotations, under a catalog in today's format."""
    if (manifest := read_manifest(work.folder)) is None:
        return
    refresh_vocabulary(work, manifest.settings)
    # An interrupted run may have analysed pictures that the published vectors do not reach.
    work.execute(
        "CREATE TEMP VIEW pictures AS FROM work.main.pictures "
        f"WHERE picture_id < {manifest.picture_count:d}"
    )
    catalog = parts.write_catalog(work, manifest.analysis)
    manifest = replace(manifest, number=manifest.number + 1, catalog=catalog)
    work.set("generation", manifest.number)
    switch_to(work.folder, manifest)
    with closing(Snapshot(work.folder, manifest)) as snapshot:
        user_copy.refresh(snapshot)
