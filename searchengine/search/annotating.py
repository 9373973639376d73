"""Annotates any photo, in the index or not, with the published model."""

import io
import os
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from PIL import Image, PngImagePlugin

from searchengine.arrays import Array
from searchengine.collection.images.decoding import decode
from searchengine.collection.paths import display
from searchengine.collection.photos import inspect_file
from searchengine.errors import SearchEngineError, UnreadablePhotoError
from searchengine.lexicon.annotations import Annotations
from searchengine.lexicon.examples import Pictures
from searchengine.lexicon.predict import chosen_words
from searchengine.lexicon.refinements.merging import merged_numbers
from searchengine.progress import Progress
from searchengine.store.snapshot import Snapshot
from searchengine.threads import usable_cores
from searchengine.vision.analyser import Analyser, decode_for, prepare
from searchengine.vision.analysis import Analysis
from searchengine.vision.encoders import siglip
from searchengine.vision.settings import EncoderConfig
from searchengine.vision.text_vectors import encode_picture

_MASK_MARK = {"Software": "searchengine region mask"}
_FILES_IN_HAND = 16


@dataclass(frozen=True)
class PhotoWord:
    word: str
    probability: float
    region: int
    calibrated: bool = True


@dataclass(frozen=True)
class PhotoRegion:
    region: int
    word: str | None
    probability: float
    area: float


@dataclass(frozen=True)
class Annotated:
    path: str
    words: list[PhotoWord]
    """The best five, and all others over their cut-off, best first."""
    regions: list[PhotoRegion]


@dataclass(frozen=True)
class Unreadable:
    path: str
    reason: str


def annotate_files(
    snapshot: Snapshot, paths: list[bytes], masks: Path | None, progress: Progress
) -> Iterator[Annotated | Unreadable]:
    if snapshot.model is None:
        raise SearchEngineError("The index has no model yet; `searchengine index` trains one.")
    prepare(*_encoder_config(snapshot), progress)
    if snapshot.manifest.text_model:
        siglip.prepare(_encoder_config(snapshot).model_folder, progress)
    if masks:
        _prepare_masks(masks, paths)
    return _annotate_each(snapshot, paths, masks)


def analyse_upload(snapshot: Snapshot, content: bytes) -> Pictures:
    config = _encoder_config(snapshot)
    image = decode_for(config.vision, io.BytesIO(content), None)
    return as_pictures([_analyser(config).analyse(image)])


def as_pictures(analyses: list[Analysis], picture_ids: list[int] | None = None) -> Pictures:
    return Pictures(
        picture_ids=np.array(picture_ids or [-1] * len(analyses)),
        photo_vectors=np.stack([each.photo_vector for each in analyses]),
        region_starts=np.cumsum([0, *(len(each.regions) for each in analyses)]),
        region_areas=np.array([r.area for each in analyses for r in each.regions], np.float32),
        region_vectors=np.concatenate([each.region_vectors for each in analyses]),
    )


def _encoder_config(snapshot: Snapshot) -> EncoderConfig:
    settings = snapshot.manifest.settings
    if settings.tokens:
        raise SearchEngineError(
            "This index learned from ready-made blobs, so it cannot see photos."
        )
    if settings.analysis != snapshot.manifest.analysis:
        raise SearchEngineError(
            "This release sees photos in another way than the index; run `searchengine index`."
        )
    return settings.encoder_config


@lru_cache(1)
def _analyser(config: EncoderConfig) -> Analyser:
    prepare(*config, Progress())
    return Analyser(*config)


def _annotate_each(
    snapshot: Snapshot, paths: list[bytes], masks: Path | None
) -> Iterator[Annotated | Unreadable]:
    model = snapshot.model
    assert model is not None
    listed = snapshot.rows("SELECT word_id, word, calibrated FROM words WHERE predicted")
    calibrated = {row["word"] for row in listed if row["calibrated"]}
    shown = {row["word_id"]: row["word"] for row in listed}
    words = [shown.get(word_id) for word_id in model.word_ids.tolist()]
    _analyser(_encoder_config(snapshot))
    with ThreadPoolExecutor(usable_cores()) as pool:
        for start in range(0, len(paths), _FILES_IN_HAND):
            some = paths[start : start + _FILES_IN_HAND]
            yield from pool.map(partial(_annotate, snapshot, words, calibrated, masks), some)


def _annotate(
    snapshot: Snapshot,
    words: list[str | None],
    calibrated: set[str],
    masks: Path | None,
    path: bytes,
) -> Annotated | Unreadable:
    config, model, mask = _encoder_config(snapshot), snapshot.model, None
    assert model is not None
    try:
        facts = inspect_file(path)
        image = decode_for(config.vision, path, facts.orientation)
    except UnreadablePhotoError as error:
        return Unreadable(display(path), str(error))
    if masks:
        analysis, mask = _analyser(config).analyse_with_mask(image, (facts.width, facts.height))
    else:
        analysis = _analyser(config).analyse(image)
    # Known by its id, an indexed photo gets the very words that it has in the index.
    picture_id = snapshot.value(
        "SELECT coalesce(min(picture_id), -1) FROM catalog.images "
        "WHERE picture_key = ? AND orientation = ?",
        [facts.picture_key, facts.orientation],
    )
    photo = as_pictures([analysis], [picture_id])
    if model.text_model:
        photo = _with_text_vectors(snapshot, photo, analysis, path, facts.orientation)
    annotations = model.predict(photo)
    annotated = _put_in_words(path, photo, annotations, model.cutoffs, words, calibrated)
    if snapshot.manifest.settings.refinements.merge_regions:
        outlines = [region.outline for region in analysis.regions]
        numbers = (
            np.unique(merged_numbers(outlines, annotations.region_names), return_inverse=True)[1]
            + 1
        )
        annotated = _merged(annotated, numbers.tolist())
        mask = mask if mask is None else np.array([0, *numbers], np.uint8)[mask]
    if masks and mask is not None:
        _save_mask(mask, _mask_path(masks, path))
    return annotated


def _with_text_vectors(
    snapshot: Snapshot, photo: Pictures, analysis: Analysis, path: bytes, orientation: int
) -> Pictures:
    if photo.picture_ids[0] >= 0:
        return snapshot.pictures.take(photo.picture_ids)
    image, outlines = decode(path, siglip.SIDE, orientation), [r.outline for r in analysis.regions]
    vectors = encode_picture(image, outlines, snapshot.manifest.settings.models)
    return replace(photo, text_vectors=vectors.photo[None], region_text_vectors=vectors.regions)


def _merged(photo: Annotated, numbers: list[int]) -> Annotated:
    """`numbers` holds each region's new number."""
    regions = []
    for number in sorted(set(numbers)):
        parts = [part for part in photo.regions if numbers[part.region - 1] == number]
        area = sum(part.area for part in parts)
        probability = sum(part.probability * part.area for part in parts) / area
        regions.append(PhotoRegion(number, parts[0].word, probability, area))
    words = [replace(word, region=numbers[word.region - 1]) for word in photo.words]
    return Annotated(photo.path, words, regions)


def _put_in_words(
    path: bytes,
    photo: Pictures,
    annotations: Annotations,
    cutoffs: Array,
    words: list[str | None],
    calibrated: set[str],
) -> Annotated:
    """`words` spells the model's columns, with None for those that must not be predicted."""
    shown = np.array([word is not None for word in words], bool)
    columns = np.flatnonzero(chosen_words(annotations, cutoffs, shown)[0] & shown)
    columns = columns[np.argsort(-annotations.priorities[0, columns], kind="stable")]
    earned = annotations.best_regions[0, columns]
    names = [words[column] if column >= 0 else None for column in annotations.region_names]
    regions = zip(names, annotations.region_name_probabilities, photo.region_areas, strict=True)
    return Annotated(
        display(path),
        [
            PhotoWord(
                str(words[column]),
                float(annotations.probabilities[0, column]),
                int(region),
                words[column] in calibrated,
            )
            for column, region in zip(columns, earned, strict=True)
        ],
        [
            PhotoRegion(n, name, float(p), float(area))
            for n, (name, p, area) in enumerate(regions, 1)
        ],
    )


def _mask_path(masks: Path, photo: bytes) -> Path:
    return masks / f"{Path(os.fsdecode(photo)).stem}.png"


def _prepare_masks(masks: Path, paths: list[bytes]) -> None:
    """A mask replaces an earlier mask, and nothing else: that file may be somebody's photo."""
    for target, count in Counter(_mask_path(masks, path) for path in set(paths)).items():
        if count > 1:
            raise SearchEngineError(f"{count} photos would share the mask {target}; do them apart.")
        if target.exists() and not _is_mask(target):
            raise SearchEngineError(f"{target} exists and is not a mask; choose another folder.")
    masks.mkdir(parents=True, exist_ok=True)


def _is_mask(path: Path) -> bool:
    try:
        with PngImagePlugin.PngImageFile(path) as image:
            return image.info.items() >= _MASK_MARK.items()
    except (OSError, SyntaxError):
        return False


def _save_mask(mask: Array, path: Path) -> None:
    info = PngImagePlugin.PngInfo()
    for key, text in _MASK_MARK.items():
        info.add_text(key, text)
    Image.fromarray(mask).save(path, pnginfo=info)
