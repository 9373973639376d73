"""What the routes of `api` take."""

from typing import Annotated

import msgspec
from flask import abort

from searchengine.search.hints import Completion, complete
from searchengine.search.searcher import Searcher
from searchengine.store.correcting import Corrections
from searchengine.text.words import Kind
from searchengine.web.context import searcher
from searchengine.web.typed import Id


class Query(msgspec.Struct):
    q: str = ""
    min_probability: float | None = None


class Unfinished(Query):
    counts: Annotated[bool, msgspec.Meta(description="Without them it is quicker.")] = True

    def completions(self, among: Searcher) -> list[Completion]:
        return complete(among, self.q, counts=self.counts, min_probability=self.min_probability)


class NamedWord(msgspec.Struct):
    word: str


class Author(msgspec.Struct):
    author: str


class ByAuthor(msgspec.Struct):
    author: str | None = None


class _Correction(msgspec.Struct, tag_field="action", kw_only=True):
    batch: Annotated[
        str | None,
        msgspec.Meta(description="An id of the client's own. Sent twice, it is recorded once."),
    ] = None


class _OfPhotos(_Correction, kw_only=True):
    image_ids: list[Id] | None = None
    query: Annotated[
        str | None, msgspec.Meta(description="In place of `image_ids`: all that this finds.")
    ] = None
    min_probability: float | None = None
    total: Annotated[
        int | None, msgspec.Meta(description="Refuse unless the query finds just this many.")
    ] = None

    def photos(self) -> list[int]:
        if self.query is None and self.image_ids is not None:
            return self.image_ids
        if self.query is None or self.image_ids is not None:
            abort(400, "The JSON object needs either `image_ids`, a list of ids, or `query`.")
        found = searcher().image_ids(self.query, self.min_probability)
        if self.total not in (None, len(found)):
            abort(409, "The results have changed; look at them again.")
        return found


class Confirm(_OfPhotos, tag="confirm"):
    """The word, which may be new, is in the photos."""

    word: str

    def record(self, corrections: Corrections) -> str:
        return corrections.confirm(self.photos(), self.word, batch=self.batch)


class Reject(_OfPhotos, tag="reject"):
    """The word is not in the photos."""

    word: str

    def record(self, corrections: Corrections) -> str:
        return corrections.reject(self.photos(), self.word, batch=self.batch)


class Done(_OfPhotos, tag="done"):
    """The photos' keywords are complete."""

    def record(self, corrections: Corrections) -> str:
        return corrections.mark_done(self.photos(), batch=self.batch)


class Reopen(_OfPhotos, tag="reopen"):
    """The photos are not done after all."""

    def record(self, corrections: Corrections) -> str:
        return corrections.reopen(self.photos(), batch=self.batch)


class Save(_OfPhotos, tag="save"):
    """Several words and the done mark, in one step that is undone as one."""

    confirmed: list[str] = []
    rejected: list[str] = []
    done: bool = False

    def record(self, corrections: Corrections) -> str:
        return corrections.save(
            self.photos(),
            confirmed=self.confirmed,
            rejected=self.rejected,
            done=self.done,
            batch=self.batch,
        )


class NameRegion(_Correction, tag="region"):
    """The region shows the word."""

    word: str
    region_id: Id

    def record(self, corrections: Corrections) -> str:
        return corrections.name_region(self.region_id, self.word, batch=self.batch)


class SetKind(_Correction, tag="kind"):
    """What kind of word it is."""

    word: str
    kind: Kind

    def record(self, corrections: Corrections) -> str:
        return corrections.set_kind(self.word, self.kind, batch=self.batch)


class SetPredicted(_Correction, tag="predict"):
    """Whether the model may give the word to photos."""

    word: str
    predicted: bool

    def record(self, corrections: Corrections) -> str:
        return corrections.set_predicted(self.word, self.predicted, batch=self.batch)


AnyCorrection = Confirm | Reject | Done | Reopen | Save | NameRegion | SetKind | SetPredicted
