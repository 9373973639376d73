from collections import Counter
from pathlib import Path


def test_a_name_is_found_on_its_own_photos_and_predicted_on_no_other(index, scenes, tmp_path):
    # The names go exactly where one thing is, so they would be as easy to learn as "gadget" is.
    counts = Counter(word for words in scenes.words.values() for word in words)
    thing = min(counts, key=lambda word: abs(counts[word] - len(scenes.words) / 3))
    showing = {name for name, words in scenes.words.items() if thing in words}
    own = showing - set(scenes.untagged)
    rows = [f"{name},gadget;Marie Curie;Budapest;1962;to print,Rose\n" for name in own]
    (tmp_path / "names.csv").write_text("file,keywords,people\n" + "".join(rows))
    index.index(keywords=tmp_path / "names.csv")
    index.train()

    def found(word, **options):
        results = index.search(f'"{word}"', limit=1000, **options).results
        return {Path(result.path).name for result in results}

    assert found("gadget") & (showing - own)
    names = {"Marie Curie", "Rose", "Budapest", "1962", "to print"}
    for name in names:
        assert found(name) == found(name, min_probability=0.01) == own
    predicted = index.sql("SELECT word FROM annotations JOIN words USING (word_id)").rows
    on_regions = index.sql("SELECT word FROM regions JOIN words USING (word_id)").rows
    assert names.isdisjoint(word for (word,) in [*predicted, *on_regions])
    (stranger,) = index.annotate(scenes.folder / min(showing - own))
    assert names.isdisjoint(word.word for word in stranger.words)
