import csv
import io
import time
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from archive import PRIVATE, client_of
from PIL import Image, ImageEnhance
from scenes import save_scene

from searchengine import Index
from searchengine.store.accounts import Accounts
from searchengine.store.selections import Selections
from searchengine.web import create_app


@pytest.fixture
def staff(app):
    return client_of(app, "cataloguer1")


def select(client, image_ids, name="A request"):
    return client.post("/api/selections", json={"name": name, "image_ids": image_ids}).json["id"]


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def unzipped(client, address):
    with client.get(address) as reply, zipfile.ZipFile(io.BytesIO(reply.data)) as zipped:
        files = {name: zipped.read(name) for name in zipped.namelist()}
    return rows_of(files.pop("photos.csv")), files


def test_a_selection_is_gathered_from_searches_and_travels_with_the_corrections(
    staff, archive, tmp_path
):
    elsewhere = archive.copy(tmp_path / "elsewhere").index
    address = f"/api/selections/{select(staff, [9, 3, 9])}"
    cats = [hit.image_id for hit in archive.index.search("cat", 100).results]
    staff.patch(address + "?q=cat", json={"add_results": True})
    staff.patch(address, json={"name": " Cats ", "remove": [3]})
    assert staff.patch(address, json={"name": "Lost", "add": [999]}).status_code == 400

    elsewhere.corrections.merge(archive.index.corrections.export())
    for index in (Index(archive.index.path), elsewhere):
        kept = client_of(create_app(index), "cataloguer2").get(address).json
        assert (kept["name"], kept["author"]) == ("Cats", "cataloguer1")
        assert kept["image_ids"] == [9, *(each for each in cats if each not in (3, 9))]
    staff.delete(address)
    assert staff.get("/api/selections").json == {"selections": []}


def test_a_viewer_has_only_their_own_selections_and_cannot_widen_a_link(app, staff):
    first, second = client_of(app, "viewer1"), client_of(app, "viewer2")
    address = f"/api/selections/{select(first, [1])}"
    assert second.get("/api/selections").json == {"selections": []}
    refused = (second.get(address), second.patch(address, json={}), second.delete(address))
    assert {reply.status_code for reply in refused} == {404}
    assert first.patch(address, json={"add": [2]}).status_code == 200
    staff.post(f"{address}/links", json={"originals": True})
    assert first.patch(address, json={"add": [3]}).status_code == 403
    assert staff.get(address).json["image_ids"] == [1, 2]


def test_a_selection_follows_its_pictures_and_a_zip_says_which_it_lacks(tmp_path):
    photos, index = tmp_path / "photos", Index(tmp_path / "index")
    for n in range(1, 6):
        save_scene(photos / f"{n}.jpg", n)
    index.index(photos, workers=1)
    chosen = select(client := create_app(index).test_client(), [1, 2, 3, 4])
    (photos / "1.jpg").rename(photos / "=one.jpg")
    ImageEnhance.Brightness(Image.open(photos / "2.jpg")).enhance(1.1).save(photos / "2.jpg")
    save_scene(photos / "3.jpg", 99)
    index.index(workers=1)
    selection = Selections(index.folder, lambda: index.snapshot).find(chosen)
    assert (selection.image_ids, selection.missing) == ([1, 2, 4], 1)

    save_scene(photos / "4.jpg", 98)
    rows, files = unzipped(client, f"/selections/{chosen}/originals.zip")
    assert list(files) == ["1-=one.jpg", "2-2.jpg"]
    assert [row["note"] for row in rows] == ["", "", "The file is not available."]


def test_a_zip_has_previews_or_originals_and_their_credits(staff, archive):
    chosen = select(staff, archive.public[:2])
    rows, previews = unzipped(staff, f"/selections/{chosen}/previews.zip")
    assert [row["file"] for row in rows] == list(previews) == ["1-open_0001.jpg", "2-open_0003.jpg"]
    assert {row["credit"] for row in rows} == {"open studio"} and PRIVATE not in str(rows)
    assert not any(Image.open(io.BytesIO(each)).getexif() for each in previews.values())
    _, originals = unzipped(staff, f"/selections/{chosen}/originals.zip")
    first = Path(archive.root, "vault/open-shelf/open-01.jpg")
    assert originals["1-open-01.jpg"] == first.read_bytes()
    sheet = staff.get(f"/selections/{chosen}/sheet").text
    assert "2. open_0003" in sheet and sheet.count("open studio") == 2


def test_a_zip_never_holds_a_whole_file_and_downloads_are_bounded(
    staff, archive, tmp_path, monkeypatch
):
    large = tmp_path / "large.tif"
    large.write_bytes(bytes(20_000_000))
    monkeypatch.setattr("searchengine.web.queries.pixels.original", lambda *_: str(large))
    address = f"/selections/{select(staff, archive.public[:3])}/originals.zip"
    started = [staff.get(address) for _ in range(4)]
    assert [reply.status_code for reply in started] == [200, 200, 200, 429]
    tracemalloc.start()
    size = sum(map(len, started[0].response))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert size > 60_000_000 and peak < 5_000_000
    started[1].close()
    assert staff.get(address).status_code == 200


@pytest.mark.parametrize("ending", ["expiry", "withdrawal", "deletion", "removal"])
def test_a_link_ends(app, staff, archive, monkeypatch, ending):
    address = f"/api/selections/{select(staff, archive.hidden[:1])}"
    assert staff.post(f"{address}/links", json={"days": 366}).status_code == 400
    link = staff.post(f"{address}/links", json={"days": 1}).json
    thumbnail = f"{link['url']}/{archive.hidden[0]}/thumbnail.jpg"
    assert app.test_client().get(thumbnail).status_code == 200
    if ending == "expiry":
        later = time.time() + 86_401
        monkeypatch.setattr(time, "time", lambda: later)
    elif ending == "removal":
        Accounts(archive.index.folder).remove("cataloguer1")
    else:
        staff.delete(address if ending == "deletion" else f"{address}/links/{link['token']}")
    for each in (link["url"], thumbnail, f"{link['url']}/previews.zip"):
        assert app.test_client().get(each).status_code == 410


@pytest.mark.parametrize("arguments", ["q=cat", "like=1", ""])
def test_any_results_download_as_csv(staff, archive, arguments):
    archive.index.corrections.confirm(range(1, 49), "=lantern")
    found = staff.get(f"/api/search?{arguments}&limit=100").json["results"]
    rows = rows_of(staff.get(f"/search.csv?{arguments}").data)
    assert [row["path"] for row in rows] == [hit["path"] for hit in found] != []
    assert all(row["keywords"].startswith("'=lantern") for row in rows)
