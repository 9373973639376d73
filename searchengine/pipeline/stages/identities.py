"""Keeps each image's id with its picture, wherever the file goes and whatever takes its place."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from searchengine.pipeline.stages.scan import Absent
from searchengine.store import database
from searchengine.store.work import Work

_AMONG = "image_id IN (SELECT unnest(?))"


class Vacancies:
    """The images whose picture is no longer where it was, and may turn up somewhere else."""

    def __init__(self, work: Work, absent: Sequence[Absent]) -> None:
        self.claimed: set[int] = set()
        self._by_picture: dict[str, list[Absent]] = defaultdict(list)
        self._by_ending: dict[str, dict[bytes, list[Absent]]] = {}
        keys = work.execute(
            f"SELECT image_id, picture_key FROM files WHERE {_AMONG}",
            [[each.image_id for each in absent]],
        )
        key_of = dict(keys.fetchall())
        for each in absent:
            self.add(key_of[each.image_id], each)
        self._departed: dict[int, dict[int, int]] = defaultdict(dict)
        departed = work.execute("SELECT picture_hash, path_hash, former_id FROM departed")
        for picture, path, image_id in departed.fetchall():
            self._departed[picture][path] = image_id

    def add(self, picture_key: str, image: Absent) -> None:
        self._by_picture[picture_key].append(image)
        self._by_ending.pop(picture_key, None)

    def moved_to(self, picture_key: str, relative: bytes) -> int | None:
        """Claims an id for a file. Among copies, it is the one whose path ended most like this."""
        for ending in _endings(relative):
            candidates = self._copies(picture_key).get(ending, [])
            while candidates:
                if (image_id := candidates.pop().image_id) not in self.claimed:
                    self.claimed.add(image_id)
                    return image_id
        return None

    def returned_to(self, picture_key: str, relative: bytes) -> int | None:
        """Claims the id that the picture had before its folder vanished."""
        if not (former := self._departed.get(_hash(picture_key.encode()))):
            return None
        return former.pop(_hash(relative), None) or former.popitem()[1]

    def _copies(self, picture_key: str) -> dict[bytes, list[Absent]]:
        copies = self._by_picture.get(picture_key, [])
        by_ending = self._by_ending.get(picture_key, defaultdict(list))
        if not by_ending:
            for image in reversed(copies):
                for ending in _endings(image.relative):
                    # A file on a drive that is away has moved only if it keeps its name.
                    if ending or image.why != "away":
                        by_ending[ending].append(image)
        if len(copies) > 1:
            self._by_ending[picture_key] = by_ending
        return by_ending


def remove_excluded(work: Work, absent: list[Absent]) -> int:
    """Takes them out of the index and of the list, before any long reading, and counts them."""
    if excluded := [each.image_id for each in absent if each.why == "excluded"]:
        with work.change("tables", "captions"):
            work.remove_images(excluded)
            work.owe_erasure(at_once=True)
        absent[:] = [each for each in absent if each.why != "excluded"]
    return len(excluded)


def remove_absent(work: Work, absent: Iterable[Absent]) -> tuple[int, list[str]]:
    """Takes out those that are not just away. Gives their number, and what the user should know.

    Where a whole folder has gone, its ids are remembered. Where it stands empty, as the place of
    a drive does, so are its analyses until the next run.
    """
    ids: dict[str, list[int]] = defaultdict(list)
    remarks: Counter[tuple[str, str]] = Counter()
    for each in absent:
        ids[each.why].append(each.image_id)
        remarks[each.why, each.remark] += bool(each.remark)
    removed = [image_id for why, some in ids.items() if why != "away" for image_id in some]
    with work.change("tables", "captions") if removed else database.transaction(work.connection):
        if stop_awaiting(work) or len(removed) > len(ids["folder empty"]):
            work.owe_erasure()
        for why in ("folder gone", "folder empty"):
            work.execute(
                "INSERT INTO departed SELECT image_id, md5_number_lower(picture_key), "
                f"md5_number_lower(relative), ? FROM files WHERE {_AMONG}",
                [why == "folder empty", ids[why]],
            )
        if removed:
            work.remove_images(removed)
    return len(removed), [
        f"{remark}; what came from there stays searchable ({count:,})."
        if why == "away"
        else f"{remark}; those that it held have left search ({count:,}), and the next run erases "
        "them unless they are back."
        for (why, remark), count in remarks.items()
        if count
    ]


def stop_awaiting(work: Work) -> int:
    """Give up the analyses kept for folders that stood empty, and count their images."""
    return int(work.value("UPDATE departed SET is_awaited = false WHERE is_awaited"))


def _endings(relative: bytes) -> list[bytes]:
    """The longest first, down to the empty one."""
    names = relative.split(b"/")
    return [b"/".join(names[start:]) for start in range(len(names) + 1)]


def _hash(content: bytes) -> int:
    """DuckDB's `md5_number_lower`."""
    return int.from_bytes(hashlib.md5(content, usedforsecurity=False).digest()[8:], "little")
