"""One photo: its file, its words and its regions."""

from searchengine.browse.lookup import REGIONS_AN_IMAGE, NotFoundError, image_row
from searchengine.resources import sql
from searchengine.search.searcher import Searcher
from searchengine.store.database import Row

_FACTS = ("image_id", "path", "width", "height", "camera", "caption")


def photo_details(searcher: Searcher, image_id: int) -> Row:
    image = image_row(searcher, image_id)
    ids = {"image_id": image_id, "picture_id": image["picture_id"]}
    regions = searcher.generation.rows(sql("browse/photo_regions"), ids)
    words = searcher.generation.rows(sql("browse/photo_words"), ids)
    named = searcher.postings.named_regions()
    for word in words:
        word["region_id"] = named.get((image_id, word["word"]), word["region_id"])
    return {name: image[name] for name in _FACTS} | {
        "taken_at": image["taken_at"] and image["taken_at"].isoformat(),
        "words": words,
        "regions": regions,
    }


def region_row(searcher: Searcher, region_id: int) -> Row:
    """The region's box and outline, with its image's columns."""
    image_id, number = divmod(region_id, REGIONS_AN_IMAGE)
    image = image_row(searcher, image_id)
    query = "FROM internal.regions WHERE picture_id = ? AND region = ?"
    if not (rows := searcher.generation.rows(query, [image["picture_id"], number])):
        raise NotFoundError(f"The index has no region {region_id}.")
    return image | rows[0]


def has_pixels(searcher: Searcher) -> bool:
    """An index of ready-made blobs has none."""
    return not searcher.generation.manifest.settings["tokens"]
