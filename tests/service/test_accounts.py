import json

import pytest
from archive import PASSWORD, client_of
from click.testing import CliRunner

from searchengine import Index, SearchEngineError
from searchengine.cli import main
from searchengine.store.accounts import Account, Accounts
from searchengine.web import create_app
from searchengine.web.authentication import GUESSES_A_MINUTE
from searchengine.web.queries.console import run
from searchengine.web.server import listen

PAGE = {"Accept": "text/html"}


@pytest.fixture
def app(archive):
    return create_app(archive.index)


def signed_in(app, name, password=PASSWORD):
    client = app.test_client()
    assert client.post("/sign-in", data={"name": name, "password": password}).status_code == 303
    return client


def status(client, **options):
    return client.get("/api/status", **options).status_code


def confirm(client, word, **more):
    body = {"action": "confirm", "word": word, "image_ids": [1], **more}
    return client.post("/api/corrections", json=body)


def test_the_command_manages_accounts_before_there_is_an_index(tmp_path):
    def users(*arguments, typed=None):
        return CliRunner().invoke(
            main, ["users", *arguments, "--index", str(tmp_path / "i")], typed
        )

    add = ("add", "Cataloguer1", "--role", "cataloguer", "--password-stdin")
    assert "8 to 1,000 characters" in users(*add, typed="short\n").output
    assert users(*add, typed="\ufeffpâté en croûte \r\n").exit_code == 0
    assert "already an account" in users(*add, typed=PASSWORD).output
    assert "no colon" in users("add", "a:b", *add[2:], typed=PASSWORD).output
    assert users("role", "cataloguer1", "admin").exit_code == 0
    assert json.loads(users("list", "--json").stdout) == [{"name": "Cataloguer1", "role": "admin"}]

    client = create_app(Index(tmp_path / "i")).test_client()
    assert status(client) == 401
    assert status(client, auth=("cataloguer1", "pa\u0302te\u0301 en crou\u0302te ")) == 200
    assert b"en cro" not in (tmp_path / "i" / "accounts.sqlite").read_bytes()
    assert "no account named" in users("remove", "viewer9").output


def test_one_person_needs_no_account_until_there_is_one(tmp_path):
    index = Index(tmp_path / "index")
    index.folder.create()
    client, accounts = create_app(index).test_client(), Accounts(index.folder)
    assert status(client) == 200 and "Sign in" not in client.get("/").text
    with pytest.raises(SearchEngineError, match="through the proxy"):
        listen(index, port=0, proxy="127.0.0.1")
    accounts.add("admin1", "admin", PASSWORD)
    assert status(client) == 401
    accounts.remove("admin1")
    assert status(client) == 403


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/search?q=cat", "/search?q=cat"), ("//photos.test", "/"), ("/\\photos.test", "/")],
)
def test_signing_in_leads_on_to_a_page_of_ours(app, wanted, reached):
    client = app.test_client()
    assert client.get("/words", headers=PAGE).location == "/sign-in?next=/words"
    form = {"name": "viewer1", "password": PASSWORD}
    reply = client.post("/sign-in", query_string={"next": wanted}, data=form)
    assert reply.location == reached and "HttpOnly" in reply.headers["Set-Cookie"]


def test_a_cookie_ends_with_a_sign_out_a_new_password_or_its_account(app, archive):
    accounts = Accounts(archive.index.folder)
    name = app.extensions["searchengine"].authenticator.cookie
    first, second, copied = signed_in(app, "viewer1"), signed_in(app, "viewer1"), app.test_client()
    copied.set_cookie(name, first.get_cookie(name).value)
    assert status(copied) == 200
    first.post("/sign-out")
    assert (status(first), status(copied), status(second)) == (401, 401, 200)

    program, third = client_of(app, "viewer1"), signed_in(app, "viewer1")
    assert status(program) == 200
    mistyped = second.post("/account", data={"old": "wrong", "new": "a new one"})
    assert mistyped.status_code == 403 and "Change your password" in mistyped.text
    second.post("/account", data={"old": PASSWORD, "new": "a new one"})
    assert (status(second), status(third), status(program)) == (200, 401, 401)

    accounts.remove("viewer1")
    accounts.add("viewer1", "admin", "a new one")
    assert status(second) == 401


def test_a_right_password_is_hashed_once(app, monkeypatch):
    checks, slow = [], Account.has_password
    monkeypatch.setattr(Account, "has_password", lambda *given: checks.append(1) or slow(*given))
    client = client_of(app, "viewer1")
    assert [status(client) for _ in range(5)] == [200] * 5 and len(checks) == 1
    assert status(app.test_client(), auth=("viewer1", "not that one")) == 401


def test_wrong_passwords_lock_out_one_address(app):
    def attempt(password, address):
        client, form = app.test_client(), {"name": "admin1", "password": password}
        return client.post("/sign-in", data=form, environ_base={"REMOTE_ADDR": address}).status_code

    assert {attempt("wrong", f"2001:db8::{n}") for n in range(GUESSES_A_MINUTE)} == {403}
    assert (attempt(PASSWORD, "2001:db8::ff"), attempt(PASSWORD, "2001:db8:1::1")) == (429, 303)


def test_an_admin_manages_accounts_but_cannot_lock_themselves_out(app):
    admin, viewer = client_of(app, "admin1"), signed_in(app, "viewer1")
    assert confirm(viewer, "lantern").status_code == 403
    admin.patch("/api/accounts/viewer1", json={"role": "cataloguer"})
    assert confirm(viewer, "lantern").status_code == 201
    new = {"name": "<viewer 3>", "role": "viewer", "password": PASSWORD}
    assert admin.post("/api/accounts", json=new).status_code == 201
    assert "&lt;viewer 3&gt;" in admin.get("/accounts").text
    assert admin.delete("/api/accounts/<viewer 3>").status_code == 200
    assert admin.delete("/api/accounts/ADMIN1").status_code == 400


def test_work_is_signed_and_only_an_admin_undoes_anothers(archive):
    app = create_app(archive.index, password="the shared one")
    first, second, admin = (client_of(app, n) for n in ("cataloguer1", "cataloguer2", "admin1"))
    own = confirm(first, "lantern", author="admin1").json["batch"]
    confirm(first, "kettle")
    confirm(first, "anvil")
    confirm(second, "ladder")
    body = {"action": "done", "image_ids": [2]}
    app.test_client().post("/api/corrections", json=body, auth=("admin1", "the shared one"))

    def authors(**only):
        return [
            c["author"]
            for c in admin.get("/api/corrections", query_string=only).json["corrections"]
        ]

    assert authors() == ["admin1 (shared password)", "cataloguer2", *["cataloguer1"] * 3]
    assert second.delete(f"/api/corrections/{own}").status_code == 403
    assert first.delete(f"/api/corrections/{own}").status_code == 200
    assert authors(author="cataloguer1") == ["cataloguer1"] * 2
    assert admin.delete("/api/corrections").status_code == 400
    assert admin.delete("/api/corrections?author=cataloguer1").status_code == 200
    assert authors() == ["admin1 (shared password)", "cataloguer2"]


@pytest.mark.parametrize("content", [None, b"", b"not a database" * 100])
def test_a_lost_file_lets_nobody_in_and_is_restored(archive, content):
    accounts, path = Accounts(archive.index.folder), archive.index.folder.accounts
    accounts.remove("viewer2")
    path.unlink() if content is None else path.write_bytes(content)
    client = client_of(create_app(archive.index), "viewer1")
    reply = client.get("/api/search")
    assert reply.status_code == 503 and "check --repair" in reply.json["error"]
    assert accounts.is_damaged() and accounts.restore() and not accounts.is_damaged()
    assert status(client) == 200 and accounts.find("viewer2") is None


def test_the_console_cannot_read_the_accounts(archive):
    with pytest.raises(SearchEngineError, match="opens no files"):
        run(archive.index.folder, f"FROM read_blob('{archive.index.folder.accounts}')")
