"""An index run from end to end: scan, read, match keywords, train, annotate, publish."""

import dataclasses
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from searchengine import threads
from searchengine.collection.tables.word_lists import read_word_list
from searchengine.errors import SearchEngineError
from searchengine.pipeline import erasure, publishing
from searchengine.pipeline.accepting import check_sources, remember_sources
from searchengine.pipeline.excluding import exclusion_notes, follow_moves
from searchengine.pipeline.policy import Occasion
from searchengine.pipeline.request import Request, Summary
from searchengine.pipeline.stages.identities import remove_absent, remove_excluded
from searchengine.pipeline.stages.keywords import refresh_keywords
from searchengine.pipeline.stages.scan import Changes, extras_advice, find_changes, scan_folders
from searchengine.pipeline.stages.tokens import refresh_tokens
from searchengine.pipeline.word_list import refresh_word_list
from searchengine.progress import Progress
from searchengine.recipes import Settings
from searchengine.store.activity import RecordedProgress
from searchengine.store.damage import require_whole_text_vectors
from searchengine.store.layout import IndexFolder
from searchengine.store.manifest import read_manifest, require_manifest, require_whole_part
from searchengine.store.problems import record_failure, record_problems
from searchengine.store.vectors import require_whole_vectors
from searchengine.store.work import Work, open_work

if TYPE_CHECKING:
    from searchengine.pipeline.text_model import TextModelStage


@contextmanager
def open_run(
    folder: IndexFolder, progress: Progress, workers: int | None = None, is_repair: bool = False
) -> Iterator["Run"]:
    with open_work(folder) as work:
        if not is_repair:
            _require_whole(work)
        if workers:
            work.execute(f"SET threads = {workers:d}")
        with threads.at_most(work.threads):
            yield Run(work, RecordedProgress(folder, progress))


def _require_whole(work: Work) -> None:
    """Building on a damaged file would spread the damage."""
    folder, published = work.folder, read_manifest(work.folder)
    work.require_abreast_of(published)
    for analysis in work.analyses():
        require_whole_vectors(folder.vectors(analysis), work.shape(analysis))
    if published:
        require_whole_text_vectors(folder, published)
        for name in published.names:
            require_whole_part(folder, published, name)


def run_index(folder: IndexFolder, request: Request, progress: Progress) -> Summary:
    existed, run = folder.path.exists(), None
    try:
        with open_run(folder, progress, request.workers) as run:
            return run.index(request)
    except Exception as error:
        if run and run.has_accepted:
            record_failure(folder, error)
        elif run and not existed:
            # The very first request was refused: leave no empty index behind.
            shutil.rmtree(folder.path, ignore_errors=True)
        raise


class Run:
    def __init__(self, work: Work, progress: Progress) -> None:
        self.work = work
        self.progress = progress
        self.settings = work.settings
        self.summary = Summary()
        self.has_accepted = False
        """Whether the request has proved sound, so that an error is no longer its refusal."""
        self._started = time.perf_counter()
        self._settings_before = self.settings
        self._of_keywords: list[str] = []
        self._text_model: TextModelStage | None = None
        published = read_manifest(work.folder)
        self._run_before = published.run_id if published else None

    def index(self, request: Request) -> Summary:
        settings = self._requested_settings(request)
        if settings.tokens:
            self._read_tokens(request, settings)
        else:
            self._read_folders(request, settings)
        if not self.work.value("SELECT count(*) FROM files") and not read_manifest(
            self.work.folder
        ):
            first = self.work.rows("SELECT path, reason FROM skipped LIMIT 1")
            cause = f": {first[0]['path']}: {first[0]['reason']}" if first else ""
            raise SearchEngineError(f"None of the photos could be read{cause.rstrip('.')}.")
        self._read_with_text_model(request)
        record_problems(self.work.folder, "run", self.summary.notes)
        self.summary.notes += self._of_keywords
        summary = self.finish("if due")
        record_failure(self.work.folder, None)
        return summary

    def train(self, recipe: str | None, training: dict[str, object]) -> Summary:
        self.require_finished()
        settings = self.settings.with_training(recipe, training)
        if recipe == self.settings.recipe:
            # An earlier release may have meant other regions by it, which stay.
            settings = settings.seeing_like(self.settings)
        if settings.analysis != self.settings.analysis:
            raise SearchEngineError(
                f"The {recipe} recipe sees photos in another way, so they must be read again: "
                f"run `searchengine index --recipe {recipe}`."
            )
        self.remember(settings)
        return self.finish("now")

    def require_finished(self) -> None:
        """Publishing now would put half-read photos in the place of a whole index."""
        if not self.settings.analyses_like(require_manifest(self.work.folder).settings):
            raise SearchEngineError(
                f"The photos are not all read by the {self.settings.recipe} recipe yet; "
                "`searchengine index` finishes that."
            )

    def put_off_new_recipe(self) -> None:
        """Publish by the published recipe, and leave an unfinished change of it to `index`."""
        published = read_manifest(self.work.folder)
        if published and not self.settings.analyses_like(old := published.settings):
            self.settings = replace(
                self.settings.seeing_like(old), recipe=old.recipe, training=old.training
            )

    def publish(self, occasion: Occasion) -> None:
        """Publish, unless nothing has changed."""
        work = self.work
        if occasion == "never" and not self._has_model():
            occasion = "if due"
        if occasion != "if due" or not publishing.is_up_to_date(work, self.settings):
            try:
                publishing.publish(work, self.settings, self.progress, occasion)
            except SearchEngineError:
                # Or every later run would fail on the same setting.
                self.remember(replace(self.settings, training=self._settings_before.training))
                raise

    def finish(self, occasion: Occasion) -> Summary:
        work = self.work
        is_owed = erasure.is_owed(work) and occasion != "never"
        erases = is_owed and (occasion == "now" or erasure.is_due(work, self.settings.analysis))
        if is_owed:
            erasure.announce(work)
        if erases:
            if self._has_model():
                self.publish("never")  # What has gone leaves search before the slow part.
            self.progress.start("Erasing")
            self.settings = erasure.compact(work, self.settings)
        self.publish("now" if erases else occasion)
        manifest = require_manifest(work.folder)
        if untaught := work.get("untaught"):
            self.summary.notes.append(
                f"{untaught:,} changes to keywords are searchable now; `searchengine train` "
                "teaches them to the model."
            )
        if problem := publishing.refresh_user_copy(work, manifest, self.progress):
            self.summary.notes.append(problem)
        if erases:
            erasure.conclude(work)
        elif is_owed:
            erasure.drop_thumbnails(work)
        erasure.clear_old_vectors(work)
        self.summary.trained = manifest.run_id != self._run_before
        self.summary.seconds = time.perf_counter() - self._started
        return self.summary

    def remember(self, settings: Settings) -> None:
        self.has_accepted = True
        if settings != self.settings or not self.work.get("settings"):
            before = self.settings
            rereads = (
                settings.language != before.language,
                settings.folder_keywords != before.folder_keywords,
            )
            with self.work.change(*compress(("captions", "folder keywords"), rereads)):
                self.work.set("settings", settings)
            self.settings = settings

    def _has_model(self) -> bool:
        """Whether the published one fits the stored vectors, which a compaction renumbers."""
        published = read_manifest(self.work.folder)
        return published is not None and published.analysis == self.settings.analysis

    def _requested_settings(self, request: Request) -> Settings:
        known = self.work.roots()
        if not (known or request.folders or request.tokens):
            raise SearchEngineError("Name a folder of photos: `searchengine index FOLDER`.")
        tokens = self.settings.tokens if known else bool(request.tokens)
        if (request.folders or request.tables) if tokens else request.tokens:
            raise SearchEngineError(
                "An index holds photos or ready-made blobs, not both; name another with --index."
            )
        if word_list := request.settings.get("word_list"):
            read_word_list(Path(word_list))
        before = self.settings.brought_up_to_date() if known else Settings.of_new_index()
        return replace(
            before.with_training(request.recipe, request.training),
            tokens=tokens,
            **request.settings,
        )

    def _read_with_text_model(self, request: Request) -> None:
        notes = self.summary.notes
        if self._text_model and self.work.shape(self.settings.analysis).files:
            notes += refresh_word_list(self.work, self.settings.word_list)
            notes += self._text_model.read_all(request)
        elif request.settings.get("open_vocabulary") and not self.settings.allows_text_model:
            notes.append("The papers' recipes are never helped by a text model.")

    def _read_tokens(self, request: Request, settings: Settings) -> None:
        from searchengine.collection.tables.tokens import read_tokens

        for path in dict.fromkeys(request.tokens):
            read_tokens(Path(os.fsdecode(path)))
            if path not in self.work.roots():
                self.remember(settings)
                self.work.add_folder(path, holds_tokens=True)
        self.remember(settings)
        for folder_id, path in self.work.execute("SELECT folder_id, path FROM folders").fetchall():
            try:
                self.summary.added += refresh_tokens(self.work, settings.analysis, folder_id, path)
            except SearchEngineError as error:
                self.summary.notes.append(f"{error} The images that it gave before are kept.")

    def _read_folders(self, request: Request, settings: Settings) -> None:
        work, notes = self.work, self.summary.notes
        self.progress.start("Looking for photos")
        changes = self._find_changes(request, settings)
        excluded, moved = remove_excluded(work, changes.absent), set[int]()
        if settings.uses_text_model:
            from searchengine.pipeline.text_model import TextModelStage

            self._text_model = TextModelStage(work, self.settings, self.progress)
        if changes.pending:
            from searchengine.pipeline.first_pass import read_photos

            reader = read_photos(
                work, self.settings, changes, request, self.progress, self._text_model
            )
            self.summary = dataclasses.replace(self.summary, **reader.counts)  # type: ignore[arg-type]
            self.summary.device = " and ".join(sorted(reader.devices)) or None
            moved = reader.vacancies.claimed
        absent = (each for each in changes.absent if each.image_id not in moved)
        removed, remarks = remove_absent(work, absent)
        self.summary.removed += excluded + removed
        notes += remarks + changes.unreadable + extras_advice(changes.needs_extra)
        self.progress.start("Reading keywords")
        self._of_keywords = refresh_keywords(work, self.settings, changes.files_to_read())
        record_problems(work.folder, "keywords", self._of_keywords)

    def _find_changes(self, request: Request, settings: Settings) -> Changes:
        work = self.work
        settings, scans = check_sources(work, request, settings, self.progress)
        self.remember(settings)
        remember_sources(work, request, scans)
        changes = find_changes(work, scans, settings.analysis)
        settings, followed = follow_moves(work, settings, changes.pending, list(scans))
        if followed:
            self.remember(settings)
            scans = scan_folders(list(scans), [], settings.exclusions, work.folder)
            changes = find_changes(work, scans, settings.analysis)
        for sentence in followed:
            self.progress.say(sentence)
        self.summary.notes += exclusion_notes(settings, request.exclude, scans)
        if changes.pending and settings.vision.encoder:
            from searchengine.pipeline.first_pass import pin_precision

            self.settings = pin_precision(work, self.settings)
        return changes
