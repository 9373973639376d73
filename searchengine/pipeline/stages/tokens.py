"""Indexes ready-made blobs. Their table stands in for a folder, and each row for a photo."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from searchengine.collection.stamps import file_stamp
from searchengine.collection.tables.tokens import TokenRow, read_tokens, token_picture
from searchengine.store.vocabulary import add_statements
from searchengine.store.work import Work
from searchengine.text.words import Keyword
from searchengine.vision.analysis import Analysis, Region


def token_analysis(blobs: Sequence[int]) -> Analysis:
    """Regions of equal size and no shape, each with its blob's number for a vector."""
    region = Region(1 / len(blobs), (0, 0, 1, 1), outline="")
    return Analysis([region] * len(blobs), np.array(blobs, np.int32)[:, None], np.zeros(1, np.int8))


def refresh_tokens(work: Work, analysis: str, folder_id: int, path: bytes) -> int:
    """Read the table again if it has changed, and count the images that are new."""
    stamp = file_stamp(path)
    known = work.rows("SELECT image_id, path, stamp FROM files WHERE folder_id = ?", [folder_id])
    if known and known[0]["stamp"] == stamp:
        return 0
    rows = read_tokens(Path(os.fsdecode(path)))
    earlier = {row["path"]: row["image_id"] for row in known}
    new = [row.image for row in rows if row.image not in earlier]
    image_ids = earlier | dict(zip(new, work.new_ids("image_ids", len(new)), strict=True))
    analysed = work.pictures(analysis)
    unseen = [row for row in rows if row.blobs and token_picture(row) not in analysed]
    with work.change():
        work.remove_images(list(earlier.values()))
        if earlier and (unseen or earlier.keys() - {row.image for row in rows}):
            work.owe_erasure()
        work.add_pictures(
            analysis, {token_picture(row): token_analysis(row.blobs) for row in unseen}
        )
        work.append(
            "files",
            (
                (image_ids[row.image], folder_id, row.image.encode(), stamp, False, None, row.image,
                 *token_picture(row), None, None, None, None, None)
                for row in rows
            ),
        )  # fmt: skip
        add_statements(work, "table", ((image_ids[row.image], _things(row)) for row in rows))
    return len(new)


def _things(row: TokenRow) -> list[Keyword]:
    """A researcher's vocabulary is learned whole, with its places and all, as the papers do."""
    return [replace(keyword, kind="thing") for keyword in row.keywords]
