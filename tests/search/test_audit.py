import json
from pathlib import Path


def pairs(findings):
    return [(Path(each["path"]).name, each["word"]) for each in findings]


def test_planted_mistakes_come_first_and_go_once_answered(index, scenes, cli, tmp_path):
    def audit(limit):
        return json.loads(cli("audit", "--limit", limit, "--json", "--index", index.path).stdout)

    query = "SELECT parse_filename(path), list(word) FROM matches WHERE source = 'table' GROUP BY 1"
    words = dict(sorted(index.sql(query).rows))
    with_cat = next(name for name in words if "cat" in words[name])
    without = next(name for name in words if "cat" not in words[name])
    words[with_cat].remove("cat")
    words[without].append("cat")
    table = tmp_path / "planted.csv"
    table.write_text("file,keywords\n" + "".join(f"{n},{';'.join(w)}\n" for n, w in words.items()))
    index.index(keywords=table)
    index.forget(scenes.table)

    found = audit(5)
    assert (without, "cat") in pairs(found["wrong"]) and (with_cat, "cat") in pairs(
        found["missing"]
    )
    wrong, missing = ([each["probability"] for each in found[kind]] for kind in found)
    assert wrong == sorted(wrong) and missing == sorted(missing, reverse=True)
    assert list(found["wrong"][0]) == ["image_id", "path", "word", "probability"]
    assert [len(each) for each in audit(1).values()] == [1, 1]

    index.corrections.confirm(found["wrong"][0]["image_id"], found["wrong"][0]["word"])
    index.corrections.reject(found["missing"][0]["image_id"], found["missing"][0]["word"])
    assert all(found[kind][0] not in listed for kind, listed in audit(5).items())
