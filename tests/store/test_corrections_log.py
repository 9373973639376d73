import json
import shutil
import sqlite3
import threading
from contextlib import closing

import pytest
from first_release import unpack
from hypothesis import given, settings
from hypothesis import strategies as st

from searchengine import Index, SearchEngineError
from searchengine.store.backup import first_format_backup
from searchengine.store.corrections import CorrectionLog
from searchengine.store.entries import Correction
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


def restored_from(backup, path):
    log = new_log(path)
    log.merge(backup.read_bytes())
    return words_in(log)


def line(**changes):
    entry = {"action": "confirm", "word": "sky", "picture_key": "abc", "orientation": 1}
    return json.dumps(entry | {"batch": "b", "made_at": "2020-01-01T00:00:00+00:00"} | changes)


def test_one_backup_follows_a_move_and_a_copy_gets_its_own(tmp_path):
    log = new_log(tmp_path / "first")
    log.record([confirm("sky")])
    backup = log.backup
    moved = CorrectionLog(IndexFolder((tmp_path / "first").rename(tmp_path / "moved")))
    moved.record([confirm("sea")])
    copy = CorrectionLog(IndexFolder(shutil.copytree(tmp_path / "moved", tmp_path / "copy")))
    copy.undo()
    copy.record([confirm("sand")])
    assert moved.backup == backup != copy.backup
    assert restored_from(backup, tmp_path / "a") == ["sky", "sea"]
    assert restored_from(copy.backup, tmp_path / "b") == ["sky", "sand"]


def test_a_new_index_finds_the_backup_of_the_one_before_it(tmp_path):
    log = new_log(tmp_path / "index")
    log.record([confirm("sky")])
    backup = log.backup
    shutil.rmtree(tmp_path / "index")
    assert new_log(tmp_path / "index").file.backup.of_earlier_indexes() == [backup]


DAMAGE = {
    "deleted": lambda path: path.unlink(),
    "emptied": lambda path: path.write_bytes(b""),
    "cut": lambda path: path.write_bytes(path.read_bytes()[:5000]),
    "overwritten": lambda path: path.write_bytes(b"not a database" * 500),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("remedy", ["repair", "import"])
def test_a_damaged_log_says_so_and_is_rebuilt(tmp_path, damage, remedy):
    log = new_log(tmp_path)
    log.record([confirm("sky")])
    older_export = log.export()
    log.record([confirm("sea")])
    DAMAGE[damage](log.file.path)
    for use in (log.version, lambda: log.record([confirm("sand")])):
        with pytest.raises(SearchEngineError, match=r"corrections\.sqlite.*check --repair"):
            use()
    log.file.repair() if remedy == "repair" else log.merge(older_export)
    assert words_in(log) == ["sky", "sea"] and not log.file.is_damaged()


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_backup_is_written_again(tmp_path, damage):
    log = new_log(tmp_path / "index")
    log.record([confirm(f"word {n}") for n in range(40)])
    DAMAGE[damage](log.backup)
    assert not log.file.is_backed_up()
    log.record([confirm("sea")])
    assert restored_from(log.backup, tmp_path / "other") == words_in(log)


def test_with_no_backup_the_legible_part_is_kept_and_the_loss_is_told(tmp_path, caplog):
    log, words = new_log(tmp_path), [f"word {n}" for n in range(500)]
    log.record(list(map(confirm, words)))
    log.backup.unlink()
    content = log.file.path.read_bytes()
    log.file.path.write_bytes(content[: len(content) // 2])
    log.file.repair()
    kept = words_in(log)
    assert 100 < len(kept) < 500 and kept == words[: len(kept)]
    assert f"no backup here; {len(kept)} of its entries" in caplog.text


def test_an_index_put_back_from_an_older_copy_loses_nothing(tmp_path):
    log = new_log(tmp_path)
    log.record([confirm("sky")])
    older = log.file.path.read_bytes()
    log.record([confirm("sea")])
    log.file.path.write_bytes(older)
    log.record([confirm("sand")])
    assert [entry.word for entry in log.file.only_in_backup()] == ["sea"]
    log.file.repair()
    assert words_in(log) == ["sky", "sea", "sand"]


@pytest.mark.parametrize(
    "outline",
    ["M1 2 3Z", "M Z", "M1 2Z", "M0 0 9 9 256 0Z", "M0 0 9 9 9 0", "M0 0 9 9 ９ 0Z", None],
)
def test_a_malformed_outline_is_refused(tmp_path, outline):
    log = new_log(tmp_path)
    with pytest.raises(SearchEngineError, match=r"Line 1.*outline"):
        log.merge(line(action="region", value=outline))
    assert log.merge(line(action="region", value="M0 0 9 9 255 0Z")) == 1


@pytest.mark.parametrize(
    "wrong",
    [{"orientation": 9}, {"position": 2**70}, {"batch": ""}, {"made_at": "0001-01-01T00:00+09:00"}],
)
def test_a_value_out_of_range_is_refused(tmp_path, wrong):
    with pytest.raises(SearchEngineError, match="Line 1"):
        new_log(tmp_path).merge(line(**wrong))


def test_an_entry_from_the_future_does_not_beat_later_ones(tmp_path):
    log = new_log(tmp_path)
    later = line(word="second", batch="2", made_at="2999-02-01T00:00:00+00:00")
    log.merge(later + "\n" + line(word="first", batch="1", made_at="2999-01-01T00:00:00+00:00"))
    log.record([confirm("third")])
    assert words_in(log) == ["first", "second", "third"]
    assert all(entry.made_at < "2999" for entry in log.in_force())


def test_the_upgrade_mends_what_the_first_format_let_in(tmp_path):
    folder = IndexFolder(unpack(tmp_path))
    (old_backup := first_format_backup(folder)).parent.mkdir(exist_ok=True)
    shutil.copy(tmp_path / "corrections.jsonl", old_backup)
    with closing(sqlite3.connect(folder.corrections)) as connection, connection:
        connection.execute(
            "INSERT INTO corrections SELECT 'region', 'lantern', 'M1 2 3Z', picture_key, 1, path, "
            "'bad', 0, '2999-01-01T00:00:00+00:00' FROM corrections WHERE path NOTNULL LIMIT 1"
        )
    index = Index(folder.path)
    (photo,) = {row["image_id"] for row in index.corrections.in_force() if row["batch"] == "bad"}
    assert photo in [hit.image_id for hit in index.search("word:lantern").results]
    index.corrections.reject(photo, "lantern")
    assert photo not in [hit.image_id for hit in index.search("word:lantern").results]
    assert index.corrections.merge((tmp_path / "corrections.jsonl").read_bytes()) == 0

    log = CorrectionLog(folder)
    assert restored_from(log.backup, tmp_path / "other") == words_in(log)
    assert not old_backup.exists()
