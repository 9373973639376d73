"""A view's request types: they check what is sent, and make the OpenAPI description."""

from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, TypeVar, get_type_hints

import msgspec
from flask import abort, request
from flask.typing import ResponseReturnValue

View = Callable[..., ResponseReturnValue]
T = TypeVar("T")

Id = Annotated[int, msgspec.Meta(ge=0, le=2**53)]
"""Of a photo or a region."""


def typed(view: View) -> View:
    """Passes the view its `body`, from JSON, and its `query`, from the address's arguments.

    Each has the type that its parameter is annotated with. What does not fit gets a 400.
    """
    types = get_type_hints(view)

    @wraps(view)
    def checked(**arguments: Any) -> ResponseReturnValue:
        if "body" in types:
            arguments["body"] = _body(types["body"])
        if "query" in types:
            arguments["query"] = _query(types["query"])
        return view(**arguments)

    return checked


def reads(*types: type) -> Callable[[View], View]:
    """Names the types of the arguments that a view reads through helpers such as `paging`."""

    def mark(view: View) -> View:
        view.__dict__["reads"] = types
        return view

    return mark


def _body(kind: type[T]) -> T:
    if not request.is_json:
        abort(415, "Send the body as JSON, with the Content-Type application/json.")
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        abort(400, f"The JSON body does not fit: {error}.")


def _query(kind: type[T]) -> T:
    given = {name: text for name, text in request.args.items() if text}
    try:
        return msgspec.convert(given, kind, strict=False)
    except msgspec.ValidationError as error:
        abort(400, f"An argument does not fit: {error}.")
