"""`Index`: the commands as methods. The command line and the web app are thin over it.

Each method imports what it needs, so that a search does not wait for the indexer's libraries.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from searchengine.pipeline.request import Request, Summary
from searchengine.progress import Progress
from searchengine.search.latest import Latest
from searchengine.search.results import Result, Results, Sort
from searchengine.search.searcher import Searcher
from searchengine.store.correcting import Corrections
from searchengine.store.layout import IndexFolder
from searchengine.store.lock import training_lock
from searchengine.store.queries import Table, run_query
from searchengine.store.snapshot import Snapshot
from searchengine.store.status import Status, read_status
from searchengine.words import Words

if TYPE_CHECKING:
    from searchengine.collection.tables import TableOptions
    from searchengine.evaluation.evaluating import Evaluation
    from searchengine.export.sidecars import SidecarReport
    from searchengine.pipeline.preview import Preview
    from searchengine.pipeline.repairing import Report
    from searchengine.search.annotating import Annotated, Unreadable
    from searchengine.search.audit import Audit
    from searchengine.search.facets import Facet

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]


class Index:
    """An index folder, by default that of `SEARCHENGINE_INDEX` or else the user's own.

    It is safe to share between threads, and always answers from the latest published results.
    """

    def __init__(self, path: PathLike | None = None, progress: Progress | None = None) -> None:
        self.folder = IndexFolder(path)
        self.progress = progress or Progress()
        self._latest = Latest(self.folder)
        self.corrections = Corrections(self.folder, lambda: self.snapshot)
        self.words = Words(self.corrections, lambda: self.searcher)

    @property
    def path(self) -> Path:
        return self.folder.path

    @property
    def searcher(self) -> Searcher:
        return self._latest.searcher()

    @property
    def snapshot(self) -> Snapshot:
        return self.searcher.snapshot

    def index(
        self,
        folders: Paths = (),
        keywords: Paths = (),
        *,
        recipe: str | None = None,
        tokens: Paths = (),
        table_options: "TableOptions | None" = None,
        exclude: Sequence[str] = (),
        language: str | None = None,
        folder_keywords: bool | None = None,
        model_folder: PathLike | None = None,
        open_vocabulary: bool | None = None,
        word_list: PathLike | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        live: bool = False,
        should_pause: Callable[[], bool] | None = None,
        **training: Any,
    ) -> Summary:
        """Add folders and tables, read what has changed, train if it is due, and publish.

        With `live`, results are also published along the way. Once `should_pause` says so, the
        text model leaves the rest of its reading to the next run. `training` is as for `train`.
        """
        from searchengine.pipeline.run import run_index
        from searchengine.text.wordlists import language_code

        settings = {
            "language": language and language_code(language),
            "folder_keywords": folder_keywords,
            "model_folder": model_folder and os.path.abspath(model_folder),
            "open_vocabulary": True if word_list and open_vocabulary is None else open_vocabulary,
            "word_list": word_list and os.fsdecode(_absolute(word_list)[0]),
        }
        request = Request(
            folders=_absolute(folders),
            tables=_absolute(keywords),
            table_options=table_options,
            tokens=_absolute(tokens),
            recipe=recipe,
            training=training,
            exclude=_patterns(exclude),
            settings={name: value for name, value in settings.items() if value is not None},
            workers=workers,
            scheduler=scheduler,
            live=live,
            should_pause=should_pause,
        )
        return run_index(self.folder, request, self.progress)

    def preview(
        self,
        folders: Paths = (),
        keywords: Paths = (),
        *,
        table_options: "TableOptions | None" = None,
        exclude: Sequence[str] = (),
    ) -> "Preview":
        """What `index` would find, and how it would read the tables. Nothing is stored."""
        from searchengine.pipeline.preview import preview

        request = Request(
            _absolute(folders), _absolute(keywords), table_options, exclude=_patterns(exclude)
        )
        return preview(self.folder, request)

    def train(
        self, *, recipe: str | None = None, workers: int | None = None, **training: Any
    ) -> Summary:
        """Learn again from the stored regions.

        `training` sets fields of `LexiconSettings` and `Refinements`. They are remembered until a
        recipe is named.
        """
        from searchengine.pipeline.run import open_run

        self.folder.require()
        with open_run(self.folder, self.progress, workers) as run, training_lock(self.folder):
            return run.train(recipe, training)

    def forget(self, paths: Paths = (), *, exclude: Sequence[str] = ()) -> Summary:
        """Take folders, tables or exclusions out of the index. No photo is touched."""
        from searchengine.pipeline.forgetting import forget
        from searchengine.pipeline.run import open_run

        self.folder.require()
        with open_run(self.folder, self.progress) as run:
            return forget(run, _absolute(paths), _patterns(exclude))

    def search(
        self,
        query: str,
        limit: int = 50,
        offset: int = 0,
        min_probability: float | None = None,
        sort: Sort = "relevance",
    ) -> Results:
        """Best first. `min_probability` replaces each word's own cut-off."""
        return self.searcher.search(query, limit, offset, min_probability, sort=sort)

    def facets(self, query: str = "", min_probability: float | None = None) -> "list[Facet]":
        """The common values of fields among a query's results, each with its narrower query."""
        from searchengine.search.facets import facets

        return facets(self.searcher, query, min_probability)

    def similar(self, image_id: int, limit: int = 50, offset: int = 0) -> Results:
        """Photos that look like this one. A result's `probability` is its similarity."""
        from searchengine.search.similar import like_image

        return like_image(self.searcher, image_id, limit, offset)

    def similar_regions(self, region_id: int, limit: int = 50, offset: int = 0) -> Results:
        """Photos with a region that looks like this one."""
        from searchengine.search.similar import like_region

        return like_region(self.searcher, region_id, limit, offset)

    def similar_to_upload(self, content: bytes, limit: int = 50, offset: int = 0) -> Results:
        """Photos that look like the one in this file's content."""
        from searchengine.search.annotating import analyse_upload
        from searchengine.search.similar import like_photo

        searcher = self.searcher
        return like_photo(searcher, analyse_upload(searcher.snapshot, content), limit, offset)

    def review_queue(self, word: str, limit: int = 20) -> list[Result]:
        """The photos for which confirming or rejecting the word would teach the model most."""
        from searchengine.search.review import review_queue

        return review_queue(self.searcher, word, limit)

    def annotate(
        self, images: Paths, masks: PathLike | None = None
    ) -> "Iterator[Annotated | Unreadable]":
        """Words and named regions for any photos, indexed or not, in the order given."""
        from searchengine.search.annotating import annotate_files

        folder = Path(masks) if masks else None
        return annotate_files(self.snapshot, _absolute(images), folder, self.progress)

    def evaluate(
        self, truth: PathLike | None = None, masks: PathLike | None = None
    ) -> "Evaluation":
        """Score the model against a table and class masks, or else on its held-out photos.

        The results are also kept, in `evaluations` and the tables named `evaluation_*`.
        """
        from searchengine.evaluation.evaluating import in_words, measure
        from searchengine.pipeline.evaluations import keep

        snapshot = self.snapshot
        table, folder = (
            Path(os.fsdecode(_absolute(path)[0])) if path else None for path in (truth, masks)
        )
        measured = measure(snapshot, table, folder, self.progress)
        evaluation = in_words(snapshot, measured)
        evaluation.notes.extend(keep(self.folder, measured, table, folder, self.progress))
        return evaluation

    def sql(self, query: str, parameters: object = None) -> Table:
        """Run a query on the published tables, with the latest corrections."""
        return run_query(self.folder, query, parameters)

    def export(self, path: PathLike, **options: Any) -> int:
        """Write every photo's words to a .csv, .xlsx or .parquet file, and count its rows.

        `options` sets fields of `TableExport`.
        """
        from searchengine.export.tables import TableExport, write_table

        return write_table(self.snapshot, Path(path), TableExport(**options))

    def export_sidecars(self, folder: PathLike | None, **options: Any) -> "SidecarReport":
        """Write XMP sidecars in `folder`, or beside the photos if it is None.

        `options` sets fields of `SidecarOptions`.
        """
        from searchengine.export.photos import SidecarOptions, export_sidecars

        chosen = SidecarOptions(Path(folder) if folder else None, **options)
        return export_sidecars(self.snapshot, chosen, self.progress)

    def audit(self, limit: int = 50) -> "Audit":
        """The keywords that are probably `wrong`, and those probably `missing`: `limit` of each."""
        from searchengine.search.audit import audit

        return audit(self.searcher, limit)

    def check(self, repair: bool = False) -> "Report":
        """Read every file of the index for damage, and with `repair` rebuild what can be."""
        from searchengine.pipeline.repairing import check

        return check(self.folder, self.progress, repair)

    def status(self) -> Status:
        return read_status(self.folder, lambda: self.snapshot)


def _patterns(exclude: Sequence[str]) -> list[str]:
    return [exclude] if isinstance(exclude, str) else list(exclude)


def _absolute(paths: Paths) -> list[bytes]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [os.fsencode(os.path.abspath(os.path.expanduser(path))) for path in listed]
