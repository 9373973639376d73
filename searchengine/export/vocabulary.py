"""The thesaurus, as an export needs it."""

from collections import defaultdict
from dataclasses import dataclass, field

from searchengine.collection.metadata.additions import KeywordPath
from searchengine.store.snapshot import Snapshot
from searchengine.text.words import word_key


@dataclass(frozen=True)
class ExportVocabulary:
    words: dict[int, str] = field(default_factory=dict)
    """The preferred spelling, by word id."""
    word_ids: dict[str, int] = field(default_factory=dict)
    """By the key of each spelling."""
    hierarchies: dict[int, list[KeywordPath]] = field(default_factory=dict)
    merged: frozenset[int] = frozenset()
    """The words whose spelling a person has chosen."""

    @classmethod
    def of(cls, snapshot: Snapshot) -> "ExportVocabulary":
        with snapshot.connection.cursor() as cursor:
            words = cursor.execute("SELECT word_id, word FROM internal.vocabulary").fetchall()
            word_ids = cursor.execute("SELECT key, word_id FROM internal.spellings").fetchall()
            paths = cursor.execute("FROM internal.word_paths ORDER BY ALL").fetchall()
            merged = cursor.execute(
                "SELECT word_id FROM internal.corrections JOIN internal.spellings USING (key) "
                "WHERE action = 'merge'"
            ).fetchall()
        hierarchies = defaultdict(list)
        for word_id, path in paths:
            hierarchies[word_id].append(tuple(path))
        return cls(dict(words), dict(word_ids), hierarchies, frozenset(row[0] for row in merged))

    def identity(self, word: str) -> int | str:
        """Equal for all the spellings of one word."""
        return self.word_ids.get(key := word_key(word), key)

    def paths(self, word: str) -> list[KeywordPath]:
        """From each root above the word down to the word itself."""
        above = self.hierarchies.get(self.word_ids.get(word_key(word), 0), [(word,)])
        return [(*path[:-1], word) for path in above]
