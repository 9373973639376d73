"""The one table of who may do what. An endpoint that it does not name is refused."""

from dataclasses import dataclass
from typing import Literal

from searchengine.store.accounts import Role

Rank = Literal["stranger", "visitor", Role, "owner"]

# Each rank may also use the endpoints of those before it.
_ENDPOINTS: dict[Rank, str] = {
    # Nobody we know, on a server with nothing public. A link's own token guards `sharing`.
    "stranger": """
        static service.health accounts.sign_in_page accounts.sign_in accounts.shared_password
        accounts.sign_out
        sharing.page sharing.sheet sharing.archive sharing.thumbnail sharing.large
    """,
    # Nobody we know, under `serve --public`. The views of `public` answer in place of these.
    "visitor": """
        searching.search searching.all_photos photos.photo photos.thumbnail photos.large
        api.search api.completions api.photo
    """,
    "viewer": """
        searching.upload searching.facets photos.crop photos.upload_preview downloads.results
        words.listing words.table_file words.word words.cover_photo words.blob
        words.measured_photos dashboard.page
        api.search_by_upload api.related api.region api.words api.word api.blob api.status
        openapi.description accounts.own accounts.change_password
        selections.listing selections.page selections.sheet selections.archive
        selections.every selections.one selections.create selections.change selections.delete
    """,
    "cataloguer": """
        photos.original status.page status.corrections
        api.review_queue api.corrections api.correct api.undo api.export_corrections
        catalogue.screen catalogue.progress catalogue.queue catalogue.suggestions
        catalogue.read_words
        checking.review_queue checking.spot_check checking.by_word checking.answer checking.audit
        vocabulary.page vocabulary.tree vocabulary.duplicates vocabulary.doubts vocabulary.add_rule
        vocabulary.export_file
        exporting.page exporting.download sharing.create sharing.withdraw
    """,
    "admin": """
        api.train api.import_corrections api.undo_author console.page console.answer_file
        vocabulary.import_file accounts.listing accounts.add accounts.change accounts.remove
    """,
    # The one person who uses a server on their own machine, with no account and no password.
    "owner": "",
}
_RANKS = list(_ENDPOINTS)
MIN_RANKS: dict[str, Rank] = {
    endpoint: rank for rank, endpoints in _ENDPOINTS.items() for endpoint in endpoints.split()
}
# Those of a viewer's endpoints that search records or give paths.
_READ_RECORDS = """
    searching.search searching.all_photos searching.facets photos.photo downloads.results
    api.search api.search_by_upload api.completions api.related api.photo selections.change
""".split()


@dataclass(frozen=True)
class Person:
    rank: Rank
    name: str | None = None
    """What their corrections are signed with."""
    has_account: bool = False

    def is_at_least(self, rank: Rank) -> bool:
        return _RANKS.index(self.rank) >= _RANKS.index(rank)

    def may(self, endpoint: str) -> bool:
        return self.is_at_least(MIN_RANKS.get(endpoint, "owner"))

    def is_restricted_at(self, endpoint: str | None) -> bool:
        """Whether folders and private fields are kept from them there. A viewer may be a client."""
        return self.rank == "viewer" and endpoint in _READ_RECORDS

    def may_undo(self, author: str | None) -> bool:
        return self.is_at_least("admin") or author == self.name

    def may_open_selection(self, author: str | None) -> bool:
        """Cataloguers work together; one client has no business with another's choice."""
        return self.is_at_least("cataloguer") or author == self.name


STRANGER = Person("stranger")
