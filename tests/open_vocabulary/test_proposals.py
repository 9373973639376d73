"""Words for a collection without keywords, and how people's own take over."""

import csv
from pathlib import Path

import pytest
from scenes import save_scene

from searchengine import SearchEngineError


def names(index, query, **options):
    return {Path(result.path).name for result in index.search(query, 100, **options).results}


def ids(index, files):
    known = dict(index.sql("SELECT parse_filename(path), image_id FROM images").rows)
    return [known[name] for name in sorted(files)]


def proposed(index):
    return {word for (word,) in index.sql("SELECT word FROM words WHERE proposed").rows}


def test_proposed_words_find_photos_name_regions_and_fill_the_queue(bare, showing):
    assert {"cat", "motorcycle", "horse"} <= proposed(bare)
    found = bare.search("motorcycle", 100).results
    assert found and names(bare, "motorcycle") <= showing("motorcycle")
    assert {(m.source, m.calibrated) for r in found for m in r.matches} == {("model", False)}
    assert all(match.region_id for result in found for match in result.matches)
    assert bare.sql("FROM regions JOIN words USING (word_id) WHERE word = 'motorcycle'").rows
    assert bare.review_queue("motorcycle")


def test_proposals_are_never_truth(bare, album, tmp_path):
    assert bare.sql("SELECT count(*) FROM keywords").rows == [(0,)]
    assert bare.sql("SELECT max(keyworded), max(f1) FROM runs").rows == [(0, None)]
    assert "f1" not in bare.status().scores
    assert names(bare, "is:untagged") == set(album.words)
    bare.export(tmp_path / "words.csv")
    with (tmp_path / "words.csv").open(encoding="utf-8-sig") as file:
        assert {row["probability"] for row in csv.DictReader(file)} == {""}
    with pytest.raises(SearchEngineError):
        bare.export_sidecars(tmp_path / "sidecars", predictions=True)


def test_a_photo_from_outside_gets_proposed_words(bare, tmp_path):
    assert "motorcycle" in save_scene(tmp_path / "new.jpg", 205)
    (photo,) = bare.annotate(tmp_path / "new.jpg")
    assert ("motorcycle", False) in [(word.word, word.calibrated) for word in photo.words]


def test_peoples_answers_take_over_word_by_word(own, album, showing):
    *cups, unasked = sorted(showing("coffee cup"))
    others = sorted(set(album.words) - showing("coffee cup"))
    own.corrections.confirm(ids(own, cups), "gizmo")
    own.corrections.confirm(ids(own, showing("cat")), "cat")
    own.corrections.reject(ids(own, sorted(set(album.words) - showing("cat"))[:20]), "cat")
    own.corrections.reject(ids(own, others[:3]), "gizmo")
    own.corrections.reject(ids(own, names(own, "horse")), "horse")
    for _ in range(2):
        own.train()
        assert "cat" not in proposed(own) and "motorcycle" in proposed(own)
        assert names(own, "horse") <= showing("horse")
    first = own.search("gizmo", len(cups) + 1, min_probability=0).results[-1]
    assert Path(first.path).name == unasked
    assert all(
        m.calibrated for r in own.search("cat", min_probability=0).results for m in r.matches
    )


def test_the_users_own_list_replaces_the_built_in_one(own, tmp_path, listener):
    path = tmp_path / "words.txt"
    with pytest.raises(SearchEngineError, match="Cannot read the word list"):
        own.index(word_list=path)
    path.write_text("motorbike\ntabby\nstapler\n")
    own.index(word_list=path)
    assert proposed(own) == {"motorbike", "tabby"}
    path.unlink()
    summary = own.index()
    assert "are kept" in summary.notes[0] and not summary.trained
    own.forget(path)
    assert "cat" in proposed(own)
    assert "Text model reading" not in listener.totals


def test_a_thesaurus_term_is_proposed_unless_it_is_a_personal_trait(own, album):
    own.words.add(["motorbike", "Asian motorbikes", "stapler"])
    own.index(keywords=album.table)
    assert proposed(own) == {"motorbike"}


def test_with_keywords_it_stays_on_and_helps(own, album, showing):
    own.index(keywords=album.table)
    assert proposed(own) == set()
    assert "f1" in own.status().scores
    assert own.snapshot.model.text_model and own.snapshot.model.calibrated
    assert names(own, "motorcycle") == showing("motorcycle")
    assert own.search("a red motorbike").reading[0].read_as == "description"
