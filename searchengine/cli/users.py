"""`users`: the accounts of those who may use the server."""

import sys
from typing import TYPE_CHECKING

import click

from searchengine.cli.common import index_option, json_option, print_json, printable, say

if TYPE_CHECKING:
    from searchengine.store.accounts import Accounts, Role

_ROLE = click.Choice(["viewer", "cataloguer", "admin"])
_password_option = click.option(
    "--password-stdin", is_flag=True, help="Read the password from stdin, without asking."
)


@click.group()
def users() -> None:
    """Manage who may sign in. With one account or more, the server asks everybody."""


@users.command()
@click.argument("name")
@click.option(
    "--role",
    type=_ROLE,
    required=True,
    help="A viewer searches; a cataloguer also corrects; an admin also trains, imports, runs SQL "
    "and manages accounts.",
)
@_password_option
@index_option
def add(name: str, role: "Role", password_stdin: bool, index_path: str | None) -> None:
    """Add an account."""
    _accounts(index_path, create=True).add(name, role, _new_password(password_stdin))
    say(f"Added {name} as {role}.")


@users.command("list")
@json_option
@index_option
def list_users(as_json: bool, index_path: str | None) -> None:
    """List the accounts and their roles."""
    found = _accounts(index_path).all()
    if as_json:
        return print_json([{"name": each.name, "role": each.role} for each in found])
    for each in found:
        click.echo(printable(f"{each.role:<12}{each.name}"))
    return None if found else say("There are no accounts.")


@users.command()
@click.argument("name")
@_password_option
@index_option
def password(name: str, password_stdin: bool, index_path: str | None) -> None:
    """Give an account a new password, which signs it out everywhere."""
    _accounts(index_path).set_password(name, _new_password(password_stdin))
    say(f"{name} has a new password.")


@users.command()
@click.argument("name")
@click.argument("role", type=_ROLE)
@index_option
def role(name: str, role: "Role", index_path: str | None) -> None:
    """Give an account another role."""
    _accounts(index_path).set_role(name, role)
    say(f"{name} is now {role}.")


@users.command()
@click.argument("name")
@index_option
def remove(name: str, index_path: str | None) -> None:
    """Remove an account and the links that it gave out. Its corrections stay."""
    _accounts(index_path).remove(name)
    say(f"Removed {name}.")


def _accounts(index_path: str | None, create: bool = False) -> "Accounts":
    """With `create`, an account can be there before the first photo is served."""
    from searchengine.store.accounts import Accounts
    from searchengine.store.layout import IndexFolder

    folder = IndexFolder(index_path)
    if create and not folder.stamp.exists():
        folder.create()
        say(f"Made a new index in {folder.path}.")
    folder.require()
    return Accounts(folder)


def _new_password(from_stdin: bool) -> str:
    if not from_stdin:
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    try:
        return sys.stdin.buffer.readline().decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise click.ClickException("The password on stdin is not UTF-8 text.") from None
