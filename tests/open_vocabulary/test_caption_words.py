"""Learning from captions, which needs no text model."""

import csv
import random
from pathlib import Path


def test_captions_teach_the_words_that_can_be_seen(index, scenes, tmp_path):
    chance, table = random.Random(0), tmp_path / "captions.csv"
    captions = {
        name: f"{' and '.join(words).replace('cat', 'two cats')}, during the "
        f"{chance.choice(['election', 'budget', 'merger', 'strike'])}. Photo: Reuters"
        for name, words in scenes.words.items()
        if name not in scenes.untagged
    }
    captions |= {n: f"Refugees. {text}" for n, text in captions.items() if "horse" in text}
    captions["001.jpg"] = "An axolotl. " + captions["001.jpg"]
    with table.open("w", newline="") as file:
        csv.writer(file).writerows([("file", "caption"), *captions.items()])
    index.index(keywords=table)
    index.forget(scenes.table)

    predicted = dict(index.sql("SELECT word, predicted FROM words WHERE photos > 0").rows)
    assert all(predicted[word] for word in ("cat", "coffee cup", "grass"))
    assert not any(predicted[word] for word in ("election", "budget", "merger", "strike"))
    assert predicted["horse"] and not predicted["refugee"]
    assert not {"Reuters", "reuters", "during", "cats"} & predicted.keys()
    annotated = index.sql("SELECT DISTINCT word FROM annotations JOIN words USING (word_id)").rows
    assert all(predicted[word] for (word,) in annotated)

    def names(query):
        return {Path(result.path).name for result in index.search(query, 200).results}

    assert names("cat is:untagged") == {n for n in scenes.untagged if "cat" in scenes.words[n]}
    assert names("election") == {name for name, text in captions.items() if "election" in text}
    assert names("axolotls") == {"001.jpg"}
    assert index.snapshot.manifest.text_model is None
