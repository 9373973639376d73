import io
import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openapi_spec_validator import validate

from searchengine import Index
from searchengine.store.lock import indexer_lock
from searchengine.web import create_app


def found(client, query, **arguments):
    reply = client.get("/api/search", query_string={"q": query, "limit": 1000, **arguments})
    return {hit["image_id"]: hit for hit in reply.json["results"]}


def correct(client, **correction):
    return client.post("/api/corrections", json=correction)


def test_search_gives_what_the_index_gives(reader, shared_index):
    expected = shared_index.search("cat -sky", 5, 2)
    reply = reader.get("/api/search?q=cat+-sky&limit=5&offset=2").json
    assert reply["total"] == expected.total > 7
    assert [hit["path"] for hit in reply["results"]] == [hit.path for hit in expected.results]
    assert {"word", "probability", "source", "region_id"} <= set(reply["results"][0]["matches"][0])
    assert len(found(reader, "cat", min_probability=0)) == 120


def test_an_unknown_word_is_no_error_but_a_malformed_query_is(reader):
    unknown, malformed = reader.get("/api/search?q=hrose"), reader.get("/api/search?q=(cat")
    assert (unknown.status_code, unknown.json["suggestions"][0]) == (200, "horse")
    assert (malformed.status_code, malformed.json["suggestions"]) == (400, ["cat"])


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("search?q=cat&limit=1001", 400, "0 to 1,000"),
        ("search?q=cat&offset=-1", 400, "offset is a whole number"),
        ("search?q=cat&min_probability=nan", 400, "between 0 and 1"),
        ("search?q=cat&min_probability=high", 400, "from 0 to 1"),
        ("search?q=" + "a" * 2001, 400, "2,000 characters"),
        ("search?like=999", 404, "no photo 999"),
        ("search?upload=gone", 404, "no longer kept"),
        ("photos/999", 404, "no photo 999"),
        ("photos/" + "9" * 30, 404, "nothing at this address"),
        ("regions/1999", 404, "no region 1999"),
        ("word?word=unicorn", 404, "not a word"),
        ("words?order=word;--", 400, "sorted by"),
        ("blobs/999999999999", 404, "no blob"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_names_its_cause(reader, address, status, cause):
    reply = reader.get(f"/api/{address}")
    assert reply.status_code == status and cause in reply.json["error"]


@given(
    st.sampled_from(
        ["/search", "/api/search", "/api/completions", "/api/related", "/words", "/word"]
    ),
    st.dictionaries(
        st.sampled_from(["q", "word", "containing", "limit", "offset", "like_region", "endpoint"]),
        st.text(max_size=8) | st.sampled_from(["cat", "0", "1001", "\x00", "²", '"cat']),
    ),
)
def test_no_arguments_break_the_server(reader, path, arguments):
    assert reader.get(path, query_string=arguments).status_code in (200, 400, 404)


def test_a_photo_has_its_keywords_and_the_regions_behind_them(reader, scenes):
    photo = reader.get("/api/photos/1").json
    given = {word["word"] for word in photo["words"] if word["source"] == "table"}
    assert photo["path"].endswith("001.jpg") and given == set(scenes.words["001.jpg"])
    region_ids = {region["region_id"] for region in photo["regions"]}
    assert {word["region_id"] for word in photo["words"]} <= region_ids
    assert sum(region["area"] for region in photo["regions"]) == pytest.approx(1, abs=0.01)


def test_a_word_leads_to_blobs_whose_rows_hold_it(reader):
    word = reader.get("/api/word?word=CAT").json
    assert word["found"] == len(found(reader, "cat")) > word["photos"] > 0
    best = word["blobs"][0]
    row = reader.get(f"/api/blobs/{best['blob_id']}").json["words"]
    assert {each["word"]: each["probability"] for each in row}["cat"] == best["probability"]


def test_related_words_narrow_the_whole_query(reader):
    whole = set(found(reader, "cat OR horse"))
    first, *_ = reader.get("/api/related?q=cat+OR+horse").json["related"]
    assert set(found(reader, first["query"])) == whole & set(found(reader, first["word"]))


def test_an_upload_finds_the_photo_that_it_is(reader, scenes):
    def upload(content):
        return reader.post("/api/search", data={"photo": (io.BytesIO(content), "a.jpg")}).json

    assert upload((scenes.folder / "007.jpg").read_bytes())["results"][0]["path"].endswith(
        "007.jpg"
    )
    assert "cannot be read as a photo" in upload(b"not a photo")["error"]


def test_corrections_are_made_listed_exported_and_undone(client):
    photo = next(iter(found(client, "cat is:untagged")))
    batch = correct(client, action="reject", word="cat", image_ids=[photo]).json["batch"]
    assert photo not in found(client, "cat")
    assert client.get("/api/corrections").json["corrections"][0]["image_id"] == photo

    exported = client.get("/api/corrections/export").text
    client.delete(f"/api/corrections/{batch}")
    assert photo in found(client, "cat")
    elsewhere = json.dumps(json.loads(exported) | {"batch": "made elsewhere"})
    assert client.post("/api/corrections/import", data=exported + elsewhere).json == {"added": 1}
    assert photo not in found(client, "cat")


def test_a_batch_sent_twice_is_recorded_once_though_its_query_has_changed(client):
    backlog = found(client, "cat -is:done")
    done = {"action": "done", "query": "cat -is:done", "total": len(backlog), "batch": "first"}
    assert correct(client, **done | {"total": 1}).status_code == 409
    assert correct(client, **done).json == correct(client, **done).json == {"batch": "first"}
    assert client.get("/api/corrections").json["total"] == len(backlog) > 1
    assert set(found(client, "is:done")) == set(backlog)
    correct(client, action="reopen", image_ids=list(backlog))
    assert not found(client, "is:done")


def test_a_batch_is_recorded_though_the_systems_user_has_no_name(client, monkeypatch):
    monkeypatch.setattr("getpass.getuser", {}.popitem)
    for _ in range(2):
        assert correct(client, action="done", image_ids=[1], batch="first").status_code == 201
    assert [each["author"] for each in client.get("/api/corrections").json["corrections"]] == [None]


def test_the_openapi_description_is_valid_and_has_every_route(reader):
    description = reader.get("/api/openapi.json").json
    validate(description)
    operations = [each for path in description["paths"].values() for each in path.values()]
    rules = [rule for rule in reader.application.url_map.iter_rules() if "/api/" in rule.rule]
    assert len(operations) == len(rules)
    assert [each["operationId"] for each in operations if not each["summary"]] == []
    search = description["paths"]["/api/search"]["get"]
    assert {"q", "like", "limit"} <= {each["name"] for each in search["parameters"]}
    body = description["paths"]["/api/corrections"]["post"]["requestBody"]["content"]
    assert "done" in body["application/json"]["schema"]["discriminator"]["mapping"]


def test_results_and_tables_turn_into_data_frames(shared_index):
    results = shared_index.search("cat", 5)
    assert list(results.to_pandas().image_id) == [hit.image_id for hit in results.results]
    assert shared_index.sql("SELECT count(*) AS photos FROM images").to_pandas().photos[0] == 120


def test_a_bad_correction_changes_nothing(client):
    for body in (
        [],
        {"action": "erase"},
        {"action": "confirm", "word": "cat"},
        {"action": "confirm", "word": 7, "image_ids": [1]},
        {"action": "confirm", "word": "cat", "image_ids": [1, "2"]},
        {"action": "confirm", "word": "cat", "image_ids": [1, 10**30]},
        {"action": "region", "word": "cat", "region_id": 10**30},
        {"action": "predict", "word": "cat", "predicted": "no"},
    ):
        assert client.post("/api/corrections", json=body).status_code == 400
    nested = client.post("/api/corrections", data="[" * 200_000, content_type="application/json")
    assert nested.status_code == 400
    assert "limit of 1 MB" in correct(client, word="a" * 1_000_000).json["error"]
    assert client.get("/api/corrections").json["total"] == 0


def test_a_new_word_is_reviewed_by_likeness_and_learned_by_the_train_button(client, index):
    cats = list(found(client, "cat"))
    correct(client, action="confirm", word="whiskers", image_ids=cats[:12])
    asked = [hit["image_id"] for hit in client.get("/api/review?word=whiskers").json["results"]]
    assert set(asked[:5]) & set(cats) and not set(asked) & set(cats[:12])

    with indexer_lock(index.folder):
        assert client.post("/api/train").status_code == 409
    assert client.post("/api/train").status_code == 202
    assert client.post("/api/train").status_code == 409
    while client.get("/api/status").json["activity"]:
        assert found(client, "whiskers")
        time.sleep(0.2)
    assert client.get("/api/status").json["training_error"] is None
    assert client.get("/api/word?word=whiskers").json["predicted"]


def test_an_index_without_results_answers_searches_with_none(tmp_path):
    client = create_app(Index(tmp_path / "index")).test_client()
    assert client.get("/api/search?q=cat").json["total"] == 0
    assert client.get("/api/photos/1").status_code == 503
    assert "No photos yet" in client.get("/dashboard").text
