"""Finding the work that is left, and following the thesaurus."""

from searchengine.store.entries import Correction


def found(index, query):
    return set(index.searcher.image_ids(query))


def test_a_photo_leaves_the_backlog_when_it_is_done(index):
    photo = min(found(index, "cat is:suggested"))
    index.corrections.confirm(photo, "cat")
    assert photo in found(index, "is:untagged") & found(index, "cat -is:suggested")
    assert photo in found(index, "is:suggested") - found(index, "cat is:suggested")
    index.corrections.mark_done([photo])
    assert found(index, "is:done") == {photo} and photo in found(index, "is:tagged")
    assert photo not in found(index, "is:untagged OR is:suggested")
    words = index.sql("SELECT word FROM words").rows
    assert [word for (word,) in words if photo in found(index, f'"{word}"')] == ["cat"]


def test_a_words_suggestions_are_the_models_matches(shared_index):
    query = "SELECT image_id FROM matches WHERE source = 'model'"
    assert found(shared_index, "is:suggested") == {n for (n,) in shared_index.sql(query).rows}
    guessed = {n for (n,) in shared_index.sql(f"{query} AND word = 'sky'").rows}
    assert found(shared_index, "sky is:suggested") == guessed != set()
    assert found(shared_index, "sky -is:suggested") == found(shared_index, "sky") - guessed


def test_a_broader_word_finds_all_that_its_narrower_words_find(index):
    cats, horses = found(index, "cat"), found(index, "horse")
    index.corrections.record([Correction("broader", w, "animal") for w in ("cat", "horse")])
    assert found(index, "animals") == cats | horses
    assert found(index, "animal:bottom") == found(index, "cat:bottom OR horse:bottom") != set()

    guessed, other = sorted(found(index, "cat is:suggested") - horses)[:2]
    index.corrections.reject(guessed, "cat")
    index.corrections.reject(other, "animal")
    rows = index.sql("SELECT image_id FROM matches WHERE word = 'animal'").rows
    assert found(index, "animal") == (cats | horses) - {guessed, other} == {n for (n,) in rows}

    index.corrections.record([Correction("merge", "horse", "pony")])
    assert found(index, "horse") == found(index, "ponies") == horses
    assert found(index, "pony:bottom")


def test_a_title_does_not_take_a_photo_out_of_the_backlog(index, scenes, tmp_path):
    backlog = found(index, "is:untagged")
    titled, captioned = sorted(scenes.untagged)[:2]
    (tmp_path / "titles.csv").write_text(f"file,Title\n{titled},Harvest supper\n")
    (tmp_path / "captions.csv").write_text(f"file,Description\n{captioned},A harvest supper\n")
    index.index(keywords=[tmp_path / "titles.csv", tmp_path / "captions.csv"])
    assert found(index, "is:untagged") == backlog - found(index, f"file:{captioned}") != backlog
