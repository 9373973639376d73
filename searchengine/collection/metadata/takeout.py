"""The JSON in which Google Takeout keeps a photo's description, people and date."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

import msgspec

_SUFFIX = ".supplemental-metadata"
_MAX_NAME = 46  # Takeout cuts a name to so many characters, before ".json"
_COPY_NUMBER = re.compile(r"(.*?)(\(\d+\))?", re.DOTALL)
_EDITED = re.compile(
    r"-(?:edited|effects|bearbeitet|modifié|ha editado|editado|editat|modificato|bewerkt|edytowane"
    r"|redigerad|redigeret|redigert|muokattu|upraveno|измененный|編集済み|已修改|수정됨)$"
)
_UPLOAD_SECONDS = 60


class _Moment(msgspec.Struct):
    timestamp: int = 0


class _Person(msgspec.Struct):
    name: str = ""


class _Photo(msgspec.Struct, rename="camel"):
    photo_taken_time: _Moment = msgspec.field(default_factory=_Moment)
    creation_time: _Moment = msgspec.field(default_factory=_Moment)
    description: str | None = None
    people: list[_Person] = []


class Takeout(NamedTuple):
    description: str | None = None
    people: tuple[str, ...] = ()
    taken_at: datetime | None = None  # in UTC


def read_takeout(content: bytes) -> Takeout:
    """Other programs' JSON gives nothing. Raises `ValueError` for Takeout's, if it is damaged."""
    if not re.search(rb'"(?:photoTakenTime|creationTime|googlePhotosOrigin)"\s*:\s*{', content):
        return Takeout()
    try:
        photo = msgspec.json.decode(
            content.removeprefix(b"\xef\xbb\xbf"), type=_Photo, strict=False
        )
        seconds = photo.photo_taken_time.timestamp
        taken_at = datetime(1970, 1, 1) + timedelta(seconds=seconds)
    except (msgspec.DecodeError, OverflowError) as error:
        raise ValueError(f"its JSON is damaged ({error})") from error
    # Where Google did not know when a photo was taken, it gives the time of its upload.
    is_known = seconds and abs(seconds - photo.creation_time.timestamp) > _UPLOAD_SECONDS
    people = tuple(person.name for person in photo.people)
    return Takeout(photo.description, people, taken_at if is_known else None)


def pair_takeout(photos: Iterable[str], documents: Mapping[str, bytes]) -> dict[str, bytes]:
    """Each photo's document. The photos, and the keys of `documents`, are names in lower case."""
    described = {_subject(name): document for name, document in documents.items()}
    keys = {
        photo: key
        for photo in photos
        if (key := next((key for key in _subjects(photo) if key in described), None))
    }
    # Names that are alike as far as they were cut leave in doubt whose the document is.
    originals = Counter(
        key for photo, key in keys.items() if len(key[0]) >= _MAX_NAME and not _is_edited(photo)
    )
    return {photo: described[key] for photo, key in keys.items() if originals[key] <= 1}


def _subject(document: str) -> tuple[str, str]:
    """`a.jpg.supplemental-me(1).json` is about the copy `(1)` of `a.jpg`."""
    name, number = _numbered(document.removesuffix(".json"))
    stem, dot, ending = name.rpartition(".")
    return (stem if dot and _SUFFIX.startswith(dot + ending) else name), number


def _subjects(photo: str) -> list[tuple[str, str]]:
    """The likeliest first. An edited photo shares the document of its original."""
    stem, dot, suffix = photo.rpartition(".")
    plain, number = _numbered(stem)
    forms = [(stem, ""), (plain, number), (_EDITED.sub("", stem), "")]
    forms.append((_EDITED.sub("", plain), number))
    whole = [(name + dot + suffix, number) for name, number in forms]
    return [*whole, *((name[:_MAX_NAME], number) for name, number in whole), *forms]


def _is_edited(photo: str) -> bool:
    return bool(_EDITED.search(_numbered(photo.rpartition(".")[0])[0]))


def _numbered(name: str) -> tuple[str, str]:
    found = _COPY_NUMBER.fullmatch(name)
    return (found[1], found[2] or "") if found else (name, "")
