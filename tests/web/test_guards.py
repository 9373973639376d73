import pytest

from searchengine import SearchEngineError
from searchengine.web import create_app
from searchengine.web.access import MIN_RANKS
from searchengine.web.authentication import GUESSES_A_MINUTE
from searchengine.web.server import listen

CORRECTION = {"action": "confirm", "word": "lantern", "image_ids": [1]}


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8000", "127.0.0.1:8000", "[::1]:8000"])
def test_loopback_names_are_answered(reader, host):
    assert reader.get("/api/status", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("host", ["photos.test", "localhost.photos.test", "192.0.2.1", "[", ""])
def test_foreign_names_are_refused(reader, host):
    for address in ("/", "/api/search?q=cat", "/photos/1/thumbnail.jpg"):
        assert reader.get(address, environ_overrides={"HTTP_HOST": host}).status_code in (400, 403)


def test_only_our_own_pages_and_other_programs_can_write(client):
    for headers in (
        {"Origin": "http://photos.test"},
        {"Origin": "http://localhost:9000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert client.post("/api/corrections", json=CORRECTION, headers=headers).status_code == 403
        assert client.post("/api/train", headers=headers).status_code == 403
    assert client.get("/api/corrections").json["total"] == 0
    for headers in ({}, {"Origin": "http://localhost"}, {"Sec-Fetch-Site": "same-origin"}):
        assert client.post("/api/corrections", json=CORRECTION, headers=headers).status_code == 201


def test_another_site_cannot_embed_photos_or_run_sql(reader):
    foreign = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    embedded = foreign | {"Sec-Fetch-Dest": "image"}
    assert reader.get("/photos/1/thumbnail.jpg", headers=embedded).status_code == 403
    headers = reader.get("/photos/1/thumbnail.jpg").headers
    assert headers["Cross-Origin-Resource-Policy"] == "same-origin"
    assert "unsafe" not in headers["Content-Security-Policy"]
    linked = reader.get("/sql?sql=SELECT+1", headers=foreign).text
    assert "SELECT 1</textarea>" in linked and 'id="answer"' not in linked
    assert reader.get("/sql.csv?sql=SELECT+1", headers=foreign).status_code == 403


def test_a_password_guards_every_address(shared_index):
    app = create_app(shared_index, password="sésame", names=["photos.test"])
    client = app.test_client()
    for rule in app.url_map.iter_rules():
        if MIN_RANKS.get(rule.endpoint) == "stranger":
            continue  # tests/service/test_routes.py says which these are, and what they give
        address = rule.build(dict.fromkeys(rule.arguments, 1) | {"files": "previews"})[1]
        reply = client.open(address, method=min(rule.methods - {"HEAD", "OPTIONS"}))
        assert reply.status_code == 401 and "Basic" in reply.headers["WWW-Authenticate"]

    def status(password, host="photos.test"):
        return client.get("/", auth=("any", password), headers={"Host": host}).status_code

    assert (status("sésame"), status("sésame", "other.test")) == (200, 403)
    assert {status("wrong") for _ in range(GUESSES_A_MINUTE)} == {401}
    assert status("sésame") == 429


@pytest.mark.parametrize("options", [{"host": "0.0.0.0"}, {"host": ""}, {"names": ["photos.test"]}])
def test_any_address_but_loopback_needs_a_password(shared_index, options):
    with pytest.raises(SearchEngineError, match="needs a password"):
        listen(shared_index, port=0, **options)


def test_a_port_in_use_is_named(shared_index):
    with listen(shared_index, port=0).listener as taken:
        port = taken.getsockname()[1]
        with pytest.raises(SearchEngineError, match=f"Port {port} is in use"):
            listen(shared_index, port=port)
