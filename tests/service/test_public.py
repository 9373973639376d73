from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
from archive import PRIVATE, PUBLIC, client_of, write_table
from scenes import save_scene

from searchengine import Index, SearchEngineError
from searchengine.web import create_app
from searchengine.web.turns import Turns


def found(client, query="", **more):
    reply = client.get("/api/search", query_string={"q": query, "limit": 1000, **more})
    return {hit["image_id"]: hit for hit in reply.json["results"]}


def test_a_visitor_finds_the_public_photos_with_their_credit(app, archive):
    visitor, viewer = client_of(app), client_of(app, "viewer1")
    assert sorted(found(visitor)) == archive.public
    cats = found(visitor, "cat")
    assert set(cats) == set(found(viewer, "cat")) & set(archive.public) != set()
    assert {hit["credit"] for hit in cats.values()} == {"open studio"}
    (completion,) = visitor.get("/api/completions?q=cat").json["completions"]
    assert completion["photos"] == len(cats)
    for address in ("/", "/search?q=cat", f"/photos/{archive.public[0]}"):
        assert "open studio" in visitor.get(address).text


@pytest.mark.parametrize(
    ("real", "false"),
    [
        ("/api/search?q=hushcat", "/api/search?q=mushrat"),
        ("/api/search?q=hush_0002", "/api/search?q=mush_0002"),
        (f"/api/search?q=donor:{PRIVATE}", "/api/search?q=donor:nothing"),
        (f"/api/search?q={PRIVATE}", "/api/search?q=nothing"),
        ("/api/search?q=folder:vault", "/api/search?q=folder:crypt"),
        ("/api/search?like={hidden}", "/api/search?like=999"),
        ("/api/photos/{hidden}", "/api/photos/999"),
    ],
)
def test_what_is_hidden_looks_like_what_does_not_exist(app, archive, real, false):
    def outline(address):
        reply = client_of(app).get(address.format(hidden=archive.hidden[0]))
        readings = [term["read_as"] for term in reply.json.get("reading", [])]
        return reply.status_code, reply.json.get("total"), readings

    assert outline(real) == outline(false)


def test_guesses_are_marked_and_can_be_hidden(app):
    visitor = client_of(app)
    sources = {n: hit["matches"][0]["source"] for n, hit in found(visitor, "cat").items()}
    guessed = {image_id for image_id, source in sources.items() if source == "model"}
    assert guessed and set(found(visitor, "cat", guesses="hide")) == set(sources) - guessed
    for address in ("/search?q=cat", f"/photos/{min(guessed)}?"):
        assert "A machine’s guess" in visitor.get(address).text
        assert "A machine’s guess" not in visitor.get(address + "&guesses=hide").text


def test_what_is_public_follows_corrections(archive):
    visitor = client_of(create_app(archive.index, public="lantern"))
    assert found(visitor) == {}
    batch = archive.index.corrections.confirm([1, 2], "lantern")
    assert set(found(visitor)) == {1, 2}
    archive.index.corrections.undo(batch)
    assert found(visitor) == {} and visitor.get("/photos/1/large.jpg").status_code == 404


def test_a_renamed_column_leaves_nothing_public(tmp_path):
    rows = [("1.jpg", "cleared"), ("2.jpg", "embargoed")]
    for n, (name, _) in enumerate(rows):
        save_scene(tmp_path / "photos" / name, n)
    write_table(tmp_path / "table.csv", rows, ("file", "rights"))
    index = Index(tmp_path / "index")
    index.index(tmp_path / "photos", tmp_path / "table.csv", workers=1)
    apps = [create_app(index, public=q, password="shared") for q in (PUBLIC, "-rights:embargoed")]
    assert [list(found(app.test_client())) for app in apps] == [[1], [1]]

    write_table(tmp_path / "table.csv", rows, ("file", "status of use"))
    index.index(workers=1)
    for client in (app.test_client() for app in apps):
        assert found(client) == {} and client.get("/photos/1/thumbnail.jpg").status_code == 404
        assert "rights" not in client.get("/").text
        assert "Nothing is public" in client.get("/status", auth=("any", "shared")).text


def test_an_empty_query_does_not_publish_everything(archive):
    with pytest.raises(SearchEngineError, match="needs a query"):
        create_app(archive.index, public=" ")


def test_turns_go_in_order_and_one_address_cannot_take_them_all(app):
    turns, served = Turns(at_work=1, admitted=9, from_one_address=1), []

    def ask(address):
        with app.test_request_context(environ_base={"REMOTE_ADDR": address}), turns.taken():
            served.append(address)

    with ThreadPoolExecutor(5) as pool, app.test_request_context(), turns.taken():
        # Of two from one address, one waits and the other is refused.
        for address in "abc":
            pair = [pool.submit(ask, address) for _ in range(2)]
            assert next(as_completed(pair)).exception().code == 429
        assert served == []
    assert served == list("abc")


def test_visitors_cannot_crowd_out_the_team(app):
    site, visitor = app.extensions["searchengine"], client_of(app)
    assert "200 characters" in visitor.get("/api/search?q=" + "cat+" * 51).json["error"]
    vars(site)["outsiders"] = Turns(at_work=1, admitted=1, from_one_address=1)
    with app.test_request_context(), site.outsiders.taken():
        assert visitor.get("/api/search?q=cat").status_code == 429
        assert client_of(app, "viewer1").get("/api/search?q=cat").status_code == 200
    assert visitor.get("/api/search?q=cat").status_code == 200
