"""One photo: its file, its words and its regions."""

from searchengine import ids
from searchengine.errors import SearchEngineError
from searchengine.resources import sql
from searchengine.search.searcher import Searcher
from searchengine.store.database import Row
from searchengine.vision.shapes import Shape, masks_of
from searchengine.web.queries.lookup import NotFoundError, image_row

_FACTS = ("image_id", "path", "identifier", "width", "height", "camera", "caption", "date_text")


def photo_details(searcher: Searcher, image_id: int) -> Row:
    image = image_row(searcher, image_id)
    words, regions = (_about(searcher, image, f"web/photo_{part}") for part in ("words", "regions"))
    # The region behind a word is the largest that a person gave that name, if there is one.
    named = {r["word"]: r["region_id"] for r in reversed(regions) if r["source"] == "correction"}
    for word in words:
        word["region_id"] = named.get(word["word"], word["region_id"])
    is_done = "SELECT count(*) > 0 FROM internal.done WHERE image_id = ?"
    return {name: image[name] for name in _FACTS} | {
        "taken_at": image["taken_at"] and image["taken_at"].isoformat(),
        "is_done": searcher.snapshot.value(is_done, [image_id]),
        "fields": [row for row in record(searcher, image_id) if not row.pop("private")],
        "words": words,
        "regions": regions,
    }


def record(searcher: Searcher, image_id: int) -> list[Row]:
    """Each `field` with no place of its own on the page, its `values`, and if it is `private`."""
    return searcher.snapshot.rows(sql("web/photo_fields"), {"image_id": image_id})


def photo_name(searcher: Searcher, image_id: int) -> str | None:
    query = "SELECT coalesce(identifier, parse_filename(path, 'both_slash')) FROM images"
    name: str | None = searcher.snapshot.value(f"{query} WHERE image_id = {image_id:d}")
    return name


def region_details(searcher: Searcher, region_id: int) -> Row:
    """With its smooth outline, and that of all the regions of its photo that share its name."""
    image = image_row(searcher, ids.image_of(region_id))
    regions = _about(searcher, image, "web/photo_regions")
    own = place_of(region_id, regions)
    masks = masks_of([region["outline"] for region in regions])
    namesakes = _by_word(regions).get(regions[own]["word"], [own])
    return regions[own] | {
        "image_id": image["image_id"],
        "smooth_outline": Shape([own], masks).path(),
        "word_outline": Shape(namesakes, masks).path(),
    }


def named_areas(regions: list[Row]) -> list[Row]:
    """For each word, the `path` around its regions, their `middle`, and the largest one's id."""
    masks = masks_of([region["outline"] for region in regions])
    areas = []
    for word, places in _by_word(regions).items():
        shape, largest = Shape(places, masks), regions[places[0]]["region_id"]
        if path := shape.path():
            areas.append(
                {"word": word, "region_id": largest, "path": path, "middle": shape.middle()}
            )
    return areas


def outline_of(region_id: int, regions: list[Row]) -> str:
    return Shape([place_of(region_id, regions)], masks_of([r["outline"] for r in regions])).path()


def place_of(region_id: int, regions: list[Row]) -> int:
    """Where the region stands among those of its photo."""
    if not 0 < (number := ids.region_number(region_id)) <= len(regions):
        raise NotFoundError(f"The index has no region {region_id}.")
    return number - 1


def has_pixels(searcher: Searcher) -> bool:
    """An index of ready-made blobs has none."""
    return not searcher.snapshot.manifest.settings.tokens


def require_pixels(searcher: Searcher) -> None:
    if not has_pixels(searcher):
        raise SearchEngineError("This index holds ready-made blobs, so there is no photo to judge.")


def _about(searcher: Searcher, image: Row, query: str) -> list[Row]:
    return searcher.snapshot.rows(sql(query), {n: image[n] for n in ("image_id", "picture_id")})


def _by_word(regions: list[Row]) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for n, region in enumerate(regions):
        if region["word"]:
            places.setdefault(region["word"], []).append(n)
    return places
