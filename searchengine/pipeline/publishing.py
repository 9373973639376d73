"""Builds the next snapshot from the working database, training if need be, and switches to it."""

import hashlib
from contextlib import closing
from datetime import datetime
from functools import partial

import msgspec
from msgspec.structs import replace

from searchengine import threads
from searchengine.pipeline.policy import LabelChange, Occasion, TrainingInputs, training_is_due
from searchengine.pipeline.stages.training_set import StatedLabels
from searchengine.pipeline.word_list import listed_words
from searchengine.progress import Progress
from searchengine.recipes import Settings
from searchengine.resources import sql
from searchengine.store import parts, user_copy
from searchengine.store.correcting import note_learned
from searchengine.store.corrections import CorrectionLog
from searchengine.store.database import Row
from searchengine.store.layout import read_json
from searchengine.store.manifest import (
    Manifest,
    TextModel,
    copy_staleness,
    read_manifest,
    switch_to,
)
from searchengine.store.snapshot import Snapshot
from searchengine.store.vocabulary import add_words, refresh_vocabulary
from searchengine.store.work import Work

_INPUTS_FILE = "inputs.json"


def is_up_to_date(work: Work, settings: Settings) -> bool:
    published = read_manifest(work.folder)
    return (
        published is not None
        and not work.is_stale("publication")
        and published.analysis == settings.analysis
        and published.settings == settings
        and published.corrections_version == CorrectionLog(work.folder).version()
    )


def publish(work: Work, settings: Settings, progress: Progress, occasion: Occasion) -> Manifest:
    progress.start("Cataloguing")
    manifest = _draft(work, settings)
    if occasion == "interim" and manifest.number == 1:
        # Keyword search need not wait for the first training.
        _switch(work, manifest)
        manifest = replace(manifest, number=2)
    if manifest.shape and occasion != "never":
        manifest = _with_model(work, manifest, settings, progress, occasion)
    if manifest.run_id and not is_annotated(manifest):
        from searchengine.pipeline.stages.annotate import extend_segments

        with closing(Snapshot(work.folder, manifest)) as snapshot:
            segments = extend_segments(work, snapshot, manifest.segments, progress)
        manifest = replace(manifest, segments=segments)
    _switch(work, manifest)
    if occasion in ("now", "if due"):
        work.mark_fresh("publication")
    return manifest


def is_annotated(manifest: Manifest) -> bool:
    return manifest.segments[-1].stop == manifest.picture_count


def refresh_user_copy(work: Work, manifest: Manifest, progress: Progress) -> str | None:
    """Bring index.duckdb up to date, or say why not."""
    if copy_staleness(work.folder, manifest):
        progress.start("Writing index.duckdb")
        with closing(Snapshot(work.folder, manifest)) as snapshot:
            user_copy.refresh(snapshot, work.get("erasures", 0))
    return copy_staleness(work.folder, manifest)


def _switch(work: Work, manifest: Manifest) -> None:
    work.set("generation", manifest.number)
    switch_to(work.folder, manifest)


def _draft(work: Work, settings: Settings) -> Manifest:
    """A new catalog, with the published model if that still fits the analysis."""
    log, published = CorrectionLog(work.folder), read_manifest(work.folder)
    version = log.version()
    refresh_vocabulary(work, settings)
    text_model = _draft_text_model(work, settings)
    segments = []
    if published and published.analysis == settings.analysis and published.run_id:
        lexicon, run_id, segments = published.lexicon, published.run_id, published.segments
        if (outdated := _first_outdated(published, text_model)) is not None:
            segments = [segment for segment in segments if segment.stop <= outdated]
        # Until it is trained again, the model is still that of the settings it was trained with.
        trained_with = published.settings
        settings = replace(settings, recipe=trained_with.recipe, training=trained_with.training)
    else:
        lexicon, run_id = parts.write_lexicon(work, {}).name, None
    return Manifest(
        number=published.number + 1 if published else 1,
        published_at=datetime.now().isoformat(timespec="seconds"),
        settings=settings,
        analysis=settings.analysis,
        shape=work.shape(settings.analysis).files,
        corrections_version=version,
        catalog=parts.write_catalog(work, settings.analysis),
        lexicon=lexicon,
        run_id=run_id,
        segments=segments or [parts.write_segment(work, settings.analysis, range(0), [])],
        text_model=text_model,
    )


def _with_model(
    work: Work, draft: Manifest, settings: Settings, progress: Progress, occasion: Occasion
) -> Manifest:
    outlines = partial(_outlines, work, settings.analysis)
    with closing(Snapshot(work.folder, draft, outlines)) as snapshot:
        if not snapshot.value("SELECT count(picture_id) FROM images"):
            return draft
        stated = StatedLabels(snapshot)
        labels = LabelChange(*snapshot.rows(sql("training/change"))[0].values())
        inputs = _training_inputs(work, draft)
        if not training_is_due(occasion, _trained_on(snapshot, settings), inputs, labels):
            work.set("untaught", labels.changed)
            return draft
        from searchengine.pipeline.stages.train import train_model

        # Again, for the libraries that came with that import.
        with threads.at_most(work.threads):
            lexicon, run_id = train_model(work, snapshot, stated, settings, progress)
        (snapshot.part(lexicon) / _INPUTS_FILE).write_bytes(msgspec.json.encode(inputs))
        note_learned(snapshot.part(lexicon), snapshot.corrections_version)
    work.set("untaught", 0)
    empty = parts.write_segment(work, settings.analysis, range(0), [])
    return replace(draft, settings=settings, lexicon=lexicon, run_id=run_id, segments=[empty])


def _training_inputs(work: Work, draft: Manifest) -> TrainingInputs:
    if not (text := draft.text_model):
        return TrainingInputs(draft.picture_count)
    words = hashlib.sha256("\n".join(listed_words(work)).encode()).hexdigest()
    return TrainingInputs(draft.picture_count, text.read, text.estimated, words)


def _trained_on(draft: Snapshot, settings: Settings) -> TrainingInputs | None:
    manifest = draft.manifest
    if manifest.run_id is None or not settings.trains_like(manifest.settings):
        return None
    stored = read_json(draft.part(manifest.lexicon) / _INPUTS_FILE)
    return msgspec.convert(stored or {}, TrainingInputs)


def _draft_text_model(work: Work, settings: Settings) -> TextModel | None:
    """Call it before the catalog is written, which must have the listed words."""
    if not settings.uses_text_model or not work.shape(settings.analysis).files:
        return None
    from searchengine.pipeline.stages.embed import Embedder

    add_words(work, listed_words(work), settings.language)
    return Embedder(work, settings).completed()


def _first_outdated(published: Manifest, now: TextModel | None) -> int | None:
    """The first picture whose words came from an estimate that there may be no more need of."""
    before = published.text_model
    return before.first_estimated if before and now and now.read != before.read else None


def _outlines(work: Work, analysis: str, picture_keys: list[str]) -> list[Row]:
    return work.rows(
        "SELECT picture_key, orientation, picture_id, region, outline "
        "FROM pictures JOIN picture_regions USING (analysis, picture_id) "
        "WHERE analysis = ? AND picture_key IN (SELECT unnest(?))",
        [analysis, picture_keys],
    )
