"""Labels the regions of keyworded photos from a folder of class masks."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from searchengine.arrays import Columns
from searchengine.errors import SearchEngineError
from searchengine.evaluation.masks import NO_LABEL, Masks
from searchengine.lexicon.examples import TrainingSet
from searchengine.lexicon.refinements.labelled import choose_photos
from searchengine.lexicon.refinements.vocabulary import DROPPED, word_columns
from searchengine.resources import sql
from searchengine.store.snapshot import Snapshot
from searchengine.store.work import Work


def with_mask_labels(
    work: Work, draft: Snapshot, data: TrainingSet, folder: Path, max_photos: int | None
) -> tuple[TrainingSet, Columns]:
    """Also gives the labels as a table. Masks of photos without keywords are left for testing."""
    if not folder.is_dir():
        raise SearchEngineError(
            f"The masks in {folder} are not there; give their folder with --masks, or name a "
            "--recipe to train without them."
        )
    masks = Masks(folder)
    class_ids = masks.word_ids(draft.rows("SELECT word_id, spelling AS word FROM spellings"))
    images = draft.rows(sql("evaluation/images"))
    masked = masks.find(image for image in images if data.keyworded[image["picture_id"]])
    if not masked:
        raise SearchEngineError(
            f"No mask in {folder} is named after a keyworded photo; the mask of NAME.jpg is "
            "NAME.png."
        )
    if max_photos:
        keywords = data.keywords[[photo.picture_id for photo in masked]]
        masked = [masked[place] for place in choose_photos(keywords, max_photos)]
    pictures = np.array([photo.picture_id for photo in masked])
    outlines = work.rows(
        "SELECT picture_id, region, outline FROM picture_regions "
        "WHERE analysis = ? AND picture_id IN (SELECT unnest(?))",
        [draft.manifest.analysis, pictures.tolist()],
    )
    classes = masks.overlaps(masked, outlines).first_labels
    columns = word_columns(class_ids, data.word_ids, {})[classes]

    photos = data.pictures
    regions = photos.regions_of(pictures)
    owners = pictures[photos.take(pictures).region_photos]
    # What somebody has said in the browser holds against a mask.
    rejected = data.rejections[owners, columns]
    named = np.isin(regions, data.named_regions[:, 0])
    kept = (classes != NO_LABEL) & (columns != DROPPED) & ~rejected & ~named
    regions, owners, columns = regions[kept], owners[kept], columns[kept]

    labels = csr_array((np.ones(len(owners), bool), (owners, columns)), data.keywords.shape)
    labelled = replace(
        data,
        keywords=data.keywords + labels,
        named_regions=np.vstack([data.named_regions, np.column_stack([regions, columns])]),
    )
    numbers = regions - photos.region_starts[owners] + 1
    return labelled, {
        "picture_id": owners,
        "region": numbers,
        "word_id": data.word_ids[columns],
    }
