"""Authors, done marks, regions and retouches, as the tables of a snapshot show them."""

import random
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from searchengine import SearchEngineError
from searchengine.store.corrections import CorrectionLog, Retouch
from searchengine.store.entries import Correction, Retouched
from searchengine.store.named_regions import reoriented, turned
from searchengine.store.snapshot import open_published
from searchengine.vision.outlines import outline_mask

TABLES = (
    "SELECT image_id, word, source FROM keywords JOIN words USING (word_id)",
    "SELECT image_id, word FROM rejections JOIN words USING (word_id)",
    "SELECT region_id, word FROM region_labels JOIN words USING (word_id)",
    "SELECT word_id, word, photos FROM words",
    "FROM done",
    "FROM internal.corrections",
)


def rows(index, query, *parameters):
    return [tuple(row.values()) for row in index.snapshot.rows(f"{query} ORDER BY ALL", parameters)]


def words_of(index, image_id):
    query = "SELECT word FROM keywords JOIN words USING (word_id) WHERE image_id = ?"
    return {word for (word,) in rows(index, query, image_id)}


def picture(index, image_id):
    query = "SELECT picture_key, orientation, path FROM catalog.images WHERE image_id = ?"
    return rows(index, query, image_id)[0]


def test_a_save_is_one_step_however_often_it_is_sent(index):
    before = words_of(index, 1)
    wrong = min(before)
    for _ in range(2):
        batch = index.corrections.save([1], ["kite", "string"], [wrong], batch="click-1")
    assert words_of(index, 1) == before - {wrong} | {"kite", "string"}
    assert rows(index, "FROM done") == [(1,)] and len(index.corrections.in_force()) == 4
    index.corrections.undo(batch)
    index.corrections.save([1], ["kite"], batch="click-1")
    assert words_of(index, 1) == before and rows(index, "FROM done") == []
    with pytest.raises(SearchEngineError, match="somebody else's"):
        index.corrections.by("cataloguer2").mark_done(1, batch="click-1")


def test_one_persons_work_is_listed_undone_and_brought_back(index):
    first, second = (index.corrections.by(f"cataloguer{n}") for n in (1, 2))
    first.confirm([1, 2], "kite")
    first.mark_done(3)
    second.confirm(4, "kite")
    assert first.authors() == {"cataloguer1": 3, "cataloguer2": 1}
    assert first.author_of(first.undo()) == "cataloguer1"
    assert [row["image_id"] for row in second.in_force("cataloguer1")] == [2, 1]

    sweep = index.corrections.undo_all("cataloguer1")
    assert first.authors() == {"cataloguer2": 1}
    index.corrections.undo(sweep)
    assert first.authors() == {"cataloguer1": 2, "cataloguer2": 1}


def test_what_the_model_has_not_learned_counts_undos_and_imports(index):
    corrections = index.corrections
    learned = corrections.confirm([1, 2, 3], "kite")
    assert corrections.unlearned() == 3
    index.train()
    corrections.undo(corrections.confirm(4, "kite"))
    assert corrections.unlearned() == 0
    corrections.undo(learned)
    assert corrections.unlearned() == 3

    long_ago = corrections.export().replace('"batch": "', '"batch": "x').replace(': "20', ': "19')
    assert corrections.merge(long_ago.replace('"value": "', '"value": "x')) == 0
    assert corrections.unlearned() == 3
    assert corrections.merge(long_ago.splitlines()[0].replace('"batch": "x', '"batch": "y')) == 1
    assert corrections.unlearned() == 4


def test_mending_a_regions_name_leaves_no_trace_of_the_typo(index):
    before = words_of(index, 1)
    index.corrections.name_region(1001, "slipwya")
    mended = index.corrections.name_region(1001, "slipway")
    assert words_of(index, 1) == before | {"slipway"}
    assert not rows(index, "FROM words WHERE word = 'slipwya'")
    index.corrections.undo(mended)
    assert words_of(index, 1) == before | {"slipwya"}


def test_a_retouched_picture_inherits_and_its_corrections_can_still_be_undone(index):
    # Photos 100 and 101 stand for photo 1 after one retouch, and after another that cropped it.
    log, (old, upright, path) = CorrectionLog(index.folder), picture(index, 1)
    (once, _, _), (twice, _, _) = picture(index, 100), picture(index, 101)
    batch = index.corrections.save(1, ["kite"])
    index.corrections.name_region(1001, "slipway")
    log.record_retouches([Retouch(old, upright, path, Retouched(once, 1, 1))])
    index.corrections.confirm(1, "from a page that was still open")
    log.record_retouches([Retouch(once, 1, path, Retouched(twice, 1))])
    assert words_of(index, 101) >= {"kite", "slipway", "from a page that was still open"}
    assert rows(index, "FROM done") == [(1,), (100,), (101,)]
    assert not rows(index, "FROM region_labels WHERE image_id = 101")
    assert len(index.corrections.in_force()) == 4

    index.corrections.undo(batch)
    assert "kite" not in words_of(index, 101) | words_of(index, 100)
    version = log.version()
    log.record_retouches([Retouch(*picture(index, 2), Retouched("unspoken", 1))])
    assert log.version() == version


@given(st.integers(1, 8), st.integers(1, 8))
def test_an_outline_turns_as_its_picture_does(before, after):
    def shown(orientation):
        image = Image.fromarray(outline_mask(outline, (255, 255)))
        image.getexif()[Image.ExifTags.Base.Orientation] = orientation
        return np.asarray(ImageOps.exif_transpose(image))

    outline = "M10 20 200 30 60 110Z"
    moved = outline_mask(reoriented(turned(outline, before), before, after), (255, 255))
    assert (moved & shown(after)).sum() / (moved | shown(after)).sum() > 0.9


def test_taking_in_entries_one_by_one_gives_the_tables_of_taking_them_in_at_once(index):
    chance, corrections, batches = random.Random(3), index.corrections, []
    for step in range(40):
        photos, word = (
            chance.sample(range(1, 6), 2),
            chance.choice(["cat", "grass", "kite", "kites"]),
        )
        steps = [
            (corrections.confirm, photos, word),
            (corrections.answer, word, photos[0], photos[1]),
            (corrections.reject, photos, "cat"),
            (corrections.name_region, photos[0] * 1000 + 1, word),
            (chance.choice([corrections.mark_done, corrections.reopen]), photos),
            (corrections.record, [Correction("merge", "kite", "cat")]),
        ]
        if batches and chance.random() < 0.3:
            corrections.undo(batches.pop(chance.randrange(len(batches))))
        else:
            method, *arguments = chance.choices(steps, [3, 3, 3, 3, 3, 1])[0]
            batches.append(method(*arguments))
        if step % 5 == 4:
            with closing(open_published(index.folder)) as fresh:
                for query in (f"{table} ORDER BY ALL" for table in TABLES):
                    assert index.snapshot.rows(query) == fresh.rows(query)
