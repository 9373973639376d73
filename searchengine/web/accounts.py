"""Signing in and out, one's own password, and the admin's page of accounts."""

import re

import msgspec
from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response
from werkzeug.exceptions import Unauthorized

from searchengine.store.accounts import MIN_PASSWORD, ROLES, SESSION_LENGTH, Account, Accounts, Role
from searchengine.web.authentication import BASIC, NEEDS_PASSWORD, WRONG_PASSWORD
from searchengine.web.context import corrections, is_published, person, site
from searchengine.web.service import log_change
from searchengine.web.typed import typed

accounts = Blueprint("accounts", __name__)

# Browsers take two slashes, or a backslash, for the start of another site's address.
_OWN_ADDRESS = re.compile(r"/(?!/)[^\\\x00-\x1f\x7f]*")


class SignIn(msgspec.Struct):
    name: str = ""
    password: str = ""


class NewPassword(msgspec.Struct):
    old: str
    new: str


class NewAccount(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    role: Role
    password: str


class AccountChange(msgspec.Struct, forbid_unknown_fields=True):
    role: Role | None = None
    password: str | None = None


@accounts.get("/sign-in")
def sign_in_page() -> ResponseReturnValue:
    if person().has_account or site().authenticator.is_open():
        return _onward()
    if not _accounts().exist():
        return shared_password()
    return render_template("sign_in.html")


@accounts.post("/sign-in")
@typed
def sign_in(form: SignIn) -> ResponseReturnValue:
    if account := site().authenticator.verify(form.name, form.password):
        log_change(f"signed in as {account.name}")
        return _with_session(_onward(), account)
    return render_template("sign_in.html", name=form.name, problem=WRONG_PASSWORD), 403


@accounts.get("/shared-password")
def shared_password() -> ResponseReturnValue:
    """Has the browser ask for the password of `serve --password`, and send it from then on."""
    if person().is_at_least("viewer"):
        return _onward()
    if not site().authenticator.password:
        abort(404)
    raise Unauthorized(NEEDS_PASSWORD, None, BASIC)


@accounts.post("/sign-out")
def sign_out() -> Response:
    response, cookie = redirect("/", 303), site().authenticator.cookie
    if cookie in request.cookies and person().has_account:
        _accounts().end_session(request.cookies[cookie])
        log_change("signed out")
    response.delete_cookie(cookie)
    # On a shared computer, Back must not show the next person what this one saw.
    response.headers["Clear-Site-Data"] = '"cache"'
    return response


@accounts.get("/account")
def own(problem: str | None = None) -> str:
    if not person().has_account:
        abort(404)
    return render_template("account.html", problem=problem, min_password=MIN_PASSWORD)


@accounts.post("/account")
@typed
def change_password(form: NewPassword) -> ResponseReturnValue:
    account = site().authenticator.verify(person().name or "", form.old)
    if account is None:
        return own("The present password is wrong."), 403
    _accounts().set_password(account.name, form.new)
    log_change("changed their password")
    response = redirect(url_for(".own", changed=1), 303)
    return _with_session(response, _accounts().find(account.name) or account)


@accounts.get("/accounts")
def listing() -> str:
    return render_template(
        "accounts.html",
        roles={each.name: each.role for each in _accounts().all()},
        work=corrections().authors() if is_published() else {},
        every_role=ROLES,
        min_password=MIN_PASSWORD,
    )


@accounts.post("/api/accounts")
@typed
def add(body: NewAccount) -> ResponseReturnValue:
    """Add an account."""
    _accounts().add(body.name, body.role, body.password)
    log_change(f"added the account {body.name} as {body.role}")
    return {"name": body.name, "role": body.role}, 201


@accounts.patch("/api/accounts/<name>")
@typed
def change(name: str, body: AccountChange) -> ResponseReturnValue:
    """Give another person's account a new role or password."""
    _refuse_own(name)
    if body.password is not None:
        _accounts().set_password(name, body.password)
        log_change(f"gave {name} a new password")
    if body.role:
        _accounts().set_role(name, body.role)
        log_change(f"made {name} {body.role}")
    return {"name": name}


@accounts.delete("/api/accounts/<name>")
def remove(name: str) -> ResponseReturnValue:
    """Remove another person's account. Its corrections stay."""
    _refuse_own(name)
    _accounts().remove(name)
    log_change(f"removed the account {name}")
    return {"name": name}


def _accounts() -> Accounts:
    return site().authenticator.accounts


def _refuse_own(name: str) -> None:
    """So that an admin is always left."""
    if (account := _accounts().find(name)) and account.name == person().name:
        abort(400, "Only another admin can change or remove your account.")


def _onward() -> Response:
    wanted = request.args.get("next", "")
    return redirect(wanted if _OWN_ADDRESS.fullmatch(wanted) else "/", 303)


def _with_session(response: Response, account: Account) -> Response:
    response.set_cookie(
        site().authenticator.cookie,
        _accounts().start_session(account),
        max_age=SESSION_LENGTH,
        secure=request.is_secure,
        httponly=True,
        samesite="Lax",
    )
    return response
