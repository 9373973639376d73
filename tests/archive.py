"""A small archive with embargoed photos, and the people who use its server."""

import csv
import shutil
from functools import cache
from typing import NamedTuple

from PIL import Image
from scenes import save_scene

from searchengine import Index
from searchengine.collection.tables import TableOptions
from searchengine.store.accounts import Accounts

PUBLIC = "rights:cleared"
PASSWORD = "eight or more"
HIDDEN = "hush"
"""In the name, folder, number, title, caption, credit and words of each embargoed photo."""
PRIVATE = "bequest"
"""In a private field of every photo."""
LATITUDE = "54.3281"
ACCOUNTS = {
    "viewer1": "viewer",
    "viewer2": "viewer",
    "cataloguer1": "cataloguer",
    "cataloguer2": "cataloguer",
    "admin1": "admin",
}
COLUMNS = (
    "file", "keywords", "identifier", "title", "caption", "Credit Line", "rights",
    "donor", "latitude",
)  # fmt: skip


class Archive(NamedTuple):
    index: Index
    root: str
    public: list[int]
    hidden: list[int]

    def copy(self, folder):
        return self._replace(index=Index(shutil.copytree(self.index.path, folder / "index")))


def shared_archive(tmp_path_factory):
    """Built once for each process. Never change it; change a copy."""
    return _build(tmp_path_factory.getbasetemp() / "archive")


def write_table(path, rows, columns=COLUMNS):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([columns, *rows])


@cache
def _build(root):
    exif = Image.Exif()
    exif.get_ifd(0x8825).update({1: "N", 2: (54.0, 19.0, 41.0)})
    exif[0x010F] = PRIVATE
    rows = []
    for n in range(1, 49):
        mark, rights = ("open", "cleared") if n % 2 else (HIDDEN, "embargoed")
        name = f"{mark}-shelf/{mark}-{n:02}.jpg"
        words = save_scene(root / "vault" / name, n, exif=exif)
        # The model learns these from embargoed photos, and finds them in public ones too.
        words += [f"{HIDDEN}{word}" for word in words if mark == HIDDEN]
        texts = (f"{mark}_{n:04}", f"A {mark} title", f"The {mark} caption.", f"{mark} studio")
        rows.append((name, ";".join(words if n > 8 else []), *texts, rights, PRIVATE, LATITUDE))
    write_table(root / "table.csv", rows)
    index = Index(root / "index")
    options = TableOptions(private_columns=("donor",))
    index.index(root / "vault", root / "table.csv", table_options=options, workers=1)
    accounts = Accounts(index.folder)
    for name, role in ACCOUNTS.items():
        accounts.add(name, role, PASSWORD)
    ids = {hit.image_id: HIDDEN in hit.path for hit in index.search("", 100).results}
    return Archive(
        index,
        str(root),
        sorted(each for each, is_hidden in ids.items() if not is_hidden),
        sorted(each for each, is_hidden in ids.items() if is_hidden),
    )


def client_of(app, name=None):
    """One that sends the account's name and password with every request."""
    from werkzeug.datastructures import Authorization

    client = app.test_client()
    if name:
        header = Authorization("basic", {"username": name, "password": PASSWORD}).to_header()
        client.environ_base["HTTP_AUTHORIZATION"] = header
    return client
