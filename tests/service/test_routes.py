"""Every route, asked by every kind of person."""

import io
import re

import pytest
from archive import HIDDEN, LATITUDE, PRIVATE, PUBLIC, client_of, shared_archive
from PIL import Image

from searchengine.web import create_app
from searchengine.web.access import MIN_RANKS
from searchengine.web.training import Trainer

# Who may get what, by address: stated apart from the product's own table, to check it.
FIRST_ALLOWED = {
    "anybody": """
        GET /static/*, GET /health, GET /sign-in, POST /sign-in, POST /sign-out,
        GET /shared-password
    """,
    "holder": """
        GET /shared/*, GET /shared/*/sheet, GET /shared/*/*.zip, GET /shared/*/*/thumbnail.jpg,
        GET /shared/*/*/large.jpg
    """,
    "visitor": """
        GET /, GET /search, GET /photos, GET /photos/*, GET /photos/*/thumbnail.jpg,
        GET /photos/*/large.jpg, GET /api/search, GET /api/completions, GET /api/photos/*
    """,
    "viewer": """
        POST /uploads, GET /uploads/*.jpg, GET /regions/*/crop.webp, GET /search.csv,
        GET /words, GET /words.csv, GET /word, GET /word/cover.jpg, GET /blobs/*, GET /dashboard,
        GET /word/photos, GET /api/facets,
        POST /api/search, GET /api/related, GET /api/regions/*, GET /api/words, GET /api/word,
        GET /api/blobs/*, GET /api/status, GET /api/openapi.json, GET /account, POST /account,
        GET /selections, GET /selections/*, GET /selections/*/sheet, GET /selections/*/*.zip,
        GET /api/selections, POST /api/selections, GET /api/selections/*, PATCH /api/selections/*,
        DELETE /api/selections/*
    """,
    "cataloguer": """
        GET /photos/*/original, GET /status, GET /corrections, GET /review, GET /spot-check,
        GET /api/review, GET /api/corrections, POST /api/corrections, DELETE /api/corrections/*,
        GET /api/corrections/export, GET /catalogue, GET /progress, POST /api/catalogue/queue,
        POST /api/catalogue/suggestions, GET /api/catalogue/readings, GET /suggestions,
        POST /api/suggestions, GET /audit, GET /export, POST /export,
        GET /vocabulary, GET /api/vocabulary, GET /api/vocabulary/duplicates,
        GET /api/vocabulary/doubts, POST /api/vocabulary/rules, GET /api/vocabulary/export,
        POST /api/selections/*/links, DELETE /api/selections/*/links/*
    """,
    "admin": """
        POST /api/train, POST /api/corrections/import, DELETE /api/corrections, GET /sql,
        GET /sql.csv, GET /accounts, POST /api/accounts, PATCH /api/accounts/*,
        DELETE /api/accounts/*, POST /api/vocabulary/import
    """,
}
KINDS = list(FIRST_ALLOWED)
ROUTES = {route.strip(): kind for kind in KINDS for route in FIRST_ALLOWED[kind].split(",")}
SECRETS = (HIDDEN, PRIVATE, LATITUDE, "donor", "shelf", "vault", "open-0")
# None of them spells a secret out, since a page repeats its query.
PROBES = (
    "", "q=cat", "q=cat&min_probability=0&limit=1000", "q=-cat", "q=hus", "q=huscat",
    "q=rights:embargoed", "q=cat+OR+rights:embargoed", "q=is:untagged", "q=cat&closest=1",
    "q=(cat", "q=dono:x", "q=don", "q=*",
    "like={public}", "like={hidden}", "like_region={hidden}001", "word=cat",
)  # fmt: skip


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return shared_archive(tmp_path_factory).copy(tmp_path_factory.mktemp("routes"))


@pytest.fixture(scope="module")
def values(archive):
    """For the placeholders of addresses. The selection is the viewer's, and the link is to it."""
    app, photo = create_app(archive.index), archive.public[0]
    new = {"name": "A request", "image_ids": archive.public[:2]}
    chosen = client_of(app, "viewer1").post("/api/selections", json=new).json["id"]
    staff = client_of(app, "cataloguer1")
    token = staff.post(f"/api/selections/{chosen}/links", json={}).json["token"]
    return {
        "batch": archive.index.corrections.by("cataloguer1").mark_done(photo),
        "image_id": photo,
        "region_id": photo * 1000 + 1,
        "selection_id": chosen,
        "token": token,
        "files": "previews",
        "filename": "logo.svg",
    }


def routes(app):
    for rule in app.url_map.iter_rules():
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
            yield f"{method} {re.sub('<[^>]*>', '*', rule.rule)}", method, rule


def ask(client, method, rule, values, query=""):
    """What would change something is sent with no body, or names nothing that matters."""
    known = values if method == "GET" else {"batch": values["batch"]}
    address = rule.build({name: known.get(name, 999) for name in rule.arguments})[1]
    with client.open(address, method=method, query_string=query) as reply:
        reply.get_data()
        return reply


def test_both_tables_name_every_route_and_no_other(archive):
    app = create_app(archive.index)
    assert {route for route, *_ in routes(app)} == set(ROUTES)
    assert set(app.view_functions) == set(MIN_RANKS)


def test_a_route_that_the_table_does_not_know_is_refused(app):
    app.add_url_rule("/unlisted", view_func=lambda: "a secret")
    assert client_of(app, "admin1").get("/unlisted").status_code == 403
    assert client_of(app).get("/unlisted").status_code == 401


@pytest.mark.parametrize("kind", KINDS)
def test_each_gets_what_the_table_says(archive, values, kind, monkeypatch):
    monkeypatch.setattr(Trainer, "start", lambda _: None)
    app = create_app(archive.index, public=None if kind in ("anybody", "holder") else PUBLIC)
    client = client_of(app, f"{kind}1" if kind in ("viewer", "cataloguer", "admin") else None)
    known = values | ({"token": "a-guess"} if kind == "anybody" else {})
    wrong = {}
    for route, method, rule in routes(app):
        status = ask(client, method, rule, known, "word=cat").status_code
        is_refused = status in (401, 403, 410) and route != "POST /sign-in"
        is_allowed = KINDS.index(kind) >= KINDS.index(ROUTES[route])
        if status >= 500 or is_refused == is_allowed:
            wrong[route] = status
    assert wrong == {}


@pytest.mark.parametrize("name", ["viewer1", "cataloguer1"])
def test_no_page_links_to_what_its_reader_may_not_have(app, values, name):
    client, links = client_of(app, name), set()
    for _, method, rule in routes(app):
        if method == "GET" and "/api/" not in rule.rule:
            reply = ask(client, method, rule, values, "word=cat&q=cat")
            if reply.status_code == 200 and reply.mimetype == "text/html":
                links |= set(re.findall(r'<a [^>]*href="(/[^"?#]*)', reply.text))
    kinds = {re.sub("[0-9]+", "0", link): link for link in links}
    assert len(kinds) > 8
    assert [
        each for each in kinds.values() if client.head(each, buffered=True).status_code == 403
    ] == []


def test_originals_need_a_cataloguer_or_a_link_that_gives_them(app, values):
    own = f"/selections/{values['selection_id']}/originals.zip"
    assert client_of(app, "viewer1").get(own).status_code == 403
    assert client_of(app).get(f"/shared/{values['token']}/originals.zip").status_code == 403


def test_no_reply_to_an_outsider_holds_a_secret(app, archive, values):
    inside = client_of(app, "viewer1").get("/api/search?q=hushcat&limit=100").json["results"]
    guessed = next(hit["image_id"] for hit in inside if hit["image_id"] in archive.public)
    client, pictures = client_of(app), 0
    for route, method, rule in routes(app):
        is_search = ROUTES[route] == "visitor" and not rule.arguments
        for photo in (guessed, values["image_id"], archive.hidden[0]):
            for probe in PROBES if is_search and photo == guessed else [""]:
                query = probe.format(public=photo, hidden=archive.hidden[0])
                known = values | {"image_id": photo, "region_id": photo * 1000 + 1}
                reply = ask(client, method, rule, known, query)
                assert reply.status_code < 500
                whole = (str(reply.headers).encode() + reply.data).lower()
                leaked = [each for each in SECRETS if each.encode() in whole]
                assert leaked == [], (route, query)
                shown = re.findall(rb'(?:/photos/|"image_id": ?)([0-9]+)', reply.data)
                if reply.status_code == 200:
                    assert set(map(int, shown)) <= set(archive.public), (route, query)
                if reply.mimetype == "image/jpeg":
                    pictures += 1
                    assert photo in archive.public
                    assert not Image.open(io.BytesIO(reply.data)).getexif()
    assert pictures >= 6


def test_no_reply_to_a_viewer_holds_a_folder_or_a_private_field(app, values):
    client = client_of(app, "viewer1")
    for route, method, rule in routes(app):
        if method == "GET":
            reply = ask(client, method, rule, values, "q=cat&word=cat")
            # Not PRIVATE, which is also the make of the camera, and members see that.
            secrets = (LATITUDE, "donor", "shelf", "vault")
            assert [each for each in secrets if each.encode() in reply.data] == [], route


@pytest.mark.parametrize(
    "query", [PRIVATE, f"donor:{PRIVATE}", "latitude:>54", "folder:vault", "file:vault/"]
)
def test_a_viewer_cannot_search_folders_or_private_fields(app, query):
    def finds(name):
        client, chosen = client_of(app, name), {"name": "All that it finds"}
        address = "/api/selections/" + client.post("/api/selections", json=chosen).json["id"]
        added = client.patch(address, json={"add_results": True}, query_string={"q": query})
        found = client.get("/api/search", query_string={"q": query})
        return added.json.get("photos", 0), found.json.get("total", 0)

    assert finds("cataloguer1") == (48, 48)
    assert finds("viewer1") == (0, 0)


def test_a_viewer_finds_what_a_cataloguer_finds(app, archive):
    def answers(name):
        client, photo = client_of(app, name), archive.hidden[0]
        for address in (
            "/api/search?q=cat+is:suggested", "/api/search?q=cat:small+rights:embargoed",
            "/api/search?q=file:hush-0&sort=name", "/api/search?q=cat&closest=1",
            f"/api/search?like_region={photo}001", f"/api/photos/{photo}",
            "/api/completions?q=hu", "/api/related?q=cat", "/api/facets?q=cat",
        ):  # fmt: skip
            reply = client.get(address)
            assert reply.status_code == 200, address
            yield re.sub('"path": ?"[^"]*"', "", reply.text)

    assert list(answers("viewer1")) == list(answers("cataloguer1"))
