import json
from pathlib import Path

import pytest
from scenes import save_scene

from searchengine.errors import SearchEngineError
from searchengine.text import captions
from searchengine.web import create_app


def given(index, query):
    """The photos that a search finds through what people said."""
    results = index.search(query).results
    said = (hit for hit in results if all(match.source != "model" for match in hit.matches))
    return "".join(sorted(Path(hit.path).stem for hit in said))


def words(index, column="photos"):
    return dict(index.sql(f"SELECT word, {column} FROM words").rows)


def found(index, query):
    return {hit.image_id for hit in index.search(query, limit=1000).results}


def matched(index, word):
    return {row[0] for row in index.sql("SELECT image_id FROM matches WHERE word = ?", [word]).rows}


def test_what_needs_no_rule(untidy):
    counts, kinds = words(untidy), words(untidy, "kind")
    assert (counts["Dog"], counts["Horses"], counts["glass"], counts["glasses"]) == (3, 3, 1, 1)
    assert not {"dogs", "Dogs.", "Horses."} & counts.keys()
    assert [given(untidy, q) for q in ("DOGS", "Animals", "glasses")] == ["acd", "acd", "d"]

    assert [kinds[word] for word in ("Horses", "Ohio", "1920-1930")] == ["thing", "place", "date"]
    assert [given(untidy, q) for q in ("Ohio", "Horses--Ohio--1920-1930.")] == ["c", "c"]
    written = untidy.snapshot.rows("SELECT DISTINCT written FROM internal.written")
    assert {"written": "Horses--Iowa."} in written


def test_kinds_under_headings_and_in_doubt(untidy):
    wanted = {word.word for word in untidy.searcher.vocabulary.words if word.wanted}
    assert {"cyclist", "Lighthouse", "Fireworks", "Hamster", "Tractor", "Skyline"} <= wanted
    assert not {"Rose", "Tiger Woods", "田中太郎", "Dgos"} & wanted
    assert [doubt.word for doubt in untidy.words.in_doubt()] == ["Dgos", "Tiger Woods"]

    untidy.corrections.set_predicted("Cat", True)
    untidy.corrections.set_kind("Cat", "person")
    untidy.corrections.set_kind("Tiger Woods", "person")
    assert not untidy.searcher.vocabulary.exactly("Cat")[0].wanted
    assert [doubt.word for doubt in untidy.words.in_doubt()] == ["Dgos"]


def test_a_remark_is_searched_and_not_shown(untidy):
    shown = {branch.word for branch in untidy.words.tree()}
    assert "boat" in shown
    assert not {"gift", "negative", "slightly", "slowly"} & shown
    assert [given(untidy, q) for q in ("gift", "scratched", "slowly")] == ["f"] * 3


def test_a_merge_holds_at_once_and_for_later_keywords(untidy, tmp_path):
    dog = words(untidy, "word_id")["Dog"]
    batch = untidy.words.by("cataloguer1").merge(["Dgos", "dog"], into="Canine")
    assert untidy.corrections.in_force()[0]["author"] == "cataloguer1"
    assert [given(untidy, q) for q in ("canines", "Dgos", "dog", "Animals")] == ["acde"] * 4
    assert words(untidy, "(word_id, photos)")["Canine"] == (dog, 4)
    assert untidy.sql("SELECT count(*) FROM keywords WHERE word_id = ?", [dog]).rows == [(4,)]

    (tmp_path / "more.csv").write_text("file,keywords\ng.jpg,dgos\nh.jpg,Canine\n")
    untidy.index(keywords=tmp_path / "more.csv")
    assert words(untidy, "(word_id, photos)")["Canine"] == (dog, 6)
    untidy.corrections.undo(batch)
    assert [given(untidy, q) for q in ("Dgos", "dog", "Canine")] == ["deg", "acd", "h"]


def test_spellings_can_be_parted(untidy):
    untidy.words.merge("Lorries", into="Trucks")
    untidy.words.keep_apart("truck", "lorry")
    untidy.words.keep_apart("dogs", "Dog")
    assert [given(untidy, q) for q in ("lorry", "Trucks", "dog")] == ["ce", "d", "ad"]


def test_a_loop_is_refused(untidy):
    untidy.words.broader("Animals", "Nature")
    for refused in (
        lambda: untidy.words.broader("Nature", "dogs"),
        lambda: untidy.words.broader("Mammals", "Dog"),
        lambda: untidy.words.broader("Dog", "dogs"),
        lambda: untidy.words.merge("Nature", into="Dog"),
    ):
        with pytest.raises(SearchEngineError, match="loop"):
            refused()
    assert len(untidy.corrections.in_force()) == 1
    assert given(untidy, "nature") == "acd"
    untidy.words.detach("Dog", "Mammals")
    assert given(untidy, "nature") == "a"


def test_predictions_follow_merges_and_broader_words(index):
    query = (
        "SELECT word FROM matches WHERE source = 'model' GROUP BY 1 ORDER BY count(*), 1 LIMIT 4"
    )
    first, second, third, fourth = (word for (word,) in index.sql(query).rows)
    before = {word: found(index, word) for word in (first, second, third, fourth)}
    index.words.merge(first, into=second)
    for word in (third, fourth):
        index.words.broader(word, "scenery")
    assert found(index, first) == matched(index, second) == before[first] | before[second]
    assert found(index, "scenery") == matched(index, "scenery") == before[third] | before[fourth]
    twice = "SELECT 1 FROM annotations GROUP BY image_id, word_id HAVING count(*) > 1"
    assert index.sql(twice).rows == []

    outside = min(found(index, "") - found(index, "scenery"))
    index.corrections.confirm(outside, third)
    assert outside in found(index, "scenery")
    index.train()
    assert words(index, "predicted")["scenery"]


def test_a_new_photo_costs_only_its_own_caption(untidy, tmp_path, monkeypatch):
    def add(*names):
        for name in names:
            save_scene(tmp_path / "new" / f"{name}.jpg", ord(name))
        table = tmp_path / f"{names[0]}.csv"
        table.write_text("file,caption\n" + "".join(f"{n}.jpg,A kite {n * 4}\n" for n in names))
        untidy.index(tmp_path / "new", table)

    add("p", "q", "r")
    read, reader = [], captions.caption_keywords
    monkeypatch.setattr(
        captions,
        "caption_keywords",
        lambda texts, *rest: read.extend(texts) or reader(texts, *rest),
    )
    add("s")
    assert read == ["A kite ssss"]
    assert words(untidy)["kite"] == 4


def test_the_commands(untidy, cli, tmp_path):
    def run(*arguments):
        return cli("words", *arguments, "--index", untidy.path)

    (pair,) = json.loads(run("duplicates", "--json").stdout)
    assert (pair["word"], pair["into"], pair["reason"]) == ("Dgos", "Dog", "spelling")
    assert "Did you mean “Trucks”?" in run("merge", "Truks", "--into", "Lorries").stderr
    assert run("merge", "Dgos", "--into", "Dog").exit_code == 0
    assert json.loads(run("duplicates", "--json").stdout) == []

    (tmp_path / "list.txt").write_text("Vehicles\n\tTrucks\n\t\t{Lorries}\n\tAirships\n")
    assert "3 words" in run("import", tmp_path / "list.txt").stderr
    assert "0 new rules" in run("import", tmp_path / "list.txt").stderr
    assert given(untidy, "vehicle") == "cde"
    assert [w.word for w in untidy.searcher.vocabulary.starting_with("airs")] == ["Airships"]

    assert run("broader", "Cat", "Mammals").exit_code == 0
    assert run("export", tmp_path / "list.txt").exit_code == 1
    assert run("export", tmp_path / "out.txt").exit_code == 0
    exported = (tmp_path / "out.txt").read_text(encoding="utf-8")
    assert "Animals\n\tMammals\n\t\tCat\n\t\tDog\n\t\t\t{Dgos}\n" in exported
    assert "\nDog\n" not in exported


def test_the_routes(untidy):
    client = create_app(untidy).test_client()
    rule = {"action": "distinct", "word": "Dgos", "other": "Dog"}
    assert client.post("/api/vocabulary/rules", json=rule).status_code == 201
    assert client.get("/api/vocabulary/duplicates").json == {"duplicates": []}
    loop = "word,broader\nAnimals,Dog\nFerns,Plants\n"
    assert "loop" in client.post("/api/vocabulary/import?name=a.csv", data=loop).json["error"]
    assert "Ferns" not in words(untidy)
    (mammals,) = client.get("/api/vocabulary?under=animal").json["words"]
    assert (mammals["word"], mammals["photos"], mammals["narrower"]) == ("Mammals", 3, 1)
    assert b'prefLabel "Dog"@en' in client.get("/api/vocabulary/export?name=a.ttl").data
