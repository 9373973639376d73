import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from searchengine import SearchEngineError
from searchengine.store.corrections import Correction, CorrectionLog
from searchengine.store.layout import IndexFolder


def new_log(path):
    folder = IndexFolder(path)
    folder.create()
    return CorrectionLog(folder)


def confirm(word):
    return Correction("confirm", word, picture_key="abc", orientation=1)


def words_in(log):
    return [each.word for each in log.in_force()]


def test_undo_takes_back_batches_latest_first(tmp_path):
    log = new_log(tmp_path)
    log.record([confirm("sky")])
    log.record([confirm("sea"), confirm("sand")])
    log.undo()
    assert words_in(log) == ["sky"]
    log.undo()
    assert words_in(log) == []
    with pytest.raises(SearchEngineError, match="no such correction"):
        log.undo()


@settings(max_examples=15)
@given(st.lists(st.none() | st.text(min_size=1, max_size=9).filter(str.strip), max_size=6))
def test_an_export_and_the_backup_each_restore_the_log(tmp_path_factory, steps):
    log = new_log(tmp_path_factory.mktemp("log"))
    expected = ["first"]
    log.record([confirm("first")])
    for word in steps:
        if word:
            log.record([confirm(word)])
            expected.append(word)
        elif expected:
            log.undo()
            expected.pop()
    for saved in (log.export().encode("utf-16"), log.backup.read_bytes()):
        restored = new_log(tmp_path_factory.mktemp("restored"))
        assert restored.merge(saved) == len(expected)
        assert restored.version() == log.version()
        assert restored.merge(saved) == 0
        assert words_in(restored) == expected


def test_the_backup_lies_outside_the_index(tmp_path):
    assert not new_log(tmp_path).backup.is_relative_to(tmp_path)


@pytest.mark.parametrize(
    "line", ["file,keywords", "[1]", '{"action": "drop"}', '{"action": "kind", "word": 3}']
)
def test_a_bad_line_imports_nothing(tmp_path, line):
    source, target = new_log(tmp_path / "a"), new_log(tmp_path / "b")
    source.record([confirm("sky")])
    with pytest.raises(SearchEngineError, match="Line 2"):
        target.merge(source.export() + line)
    assert words_in(target) == []


def test_writers_at_once_lose_nothing(tmp_path):
    log = new_log(tmp_path)

    def write(writer):
        for n in range(10):
            CorrectionLog(IndexFolder(tmp_path)).record([confirm(f"{writer} {n}")])

    threads = [threading.Thread(target=write, args=[writer]) for writer in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(set(words_in(log))) == 40
    assert len(log.backup.read_text().splitlines()) == 40
