"""A view's request types: they check what is sent, and make the OpenAPI description."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Annotated, Any, TypeVar

import msgspec
from flask import abort, request
from flask.typing import ResponseReturnValue

Json = dict[str, Any]
View = Callable[..., ResponseReturnValue]
T = TypeVar("T")

Id = Annotated[int, msgspec.Meta(ge=0, le=2**53)]
"""Of a photo or a region."""


def typed(view: View) -> View:
    """Passes the view its `body`, from JSON, its `form`, and its `query` from the address.

    Each has the type that its parameter is annotated with. What does not fit gets a 400.
    """
    types = inspect.get_annotations(view, eval_str=True)

    @wraps(view)
    def checked(**given: Any) -> ResponseReturnValue:
        if "body" in types:
            given["body"] = _body(types["body"])
        if "form" in types:
            given["form"] = _fields(request.form, types["form"])
        if "query" in types:
            given["query"] = arguments(types["query"])
        return view(**given)

    return checked


def arguments(kind: type[T]) -> T:
    """Those of the address. An empty one counts as absent."""
    return _fields(request.args, kind)


def reads(*types: type) -> Callable[[View], View]:
    """Names the types of the arguments that a view reads through helpers such as `paging`."""

    def mark(view: View) -> View:
        view.__dict__["reads"] = types
        return view

    return mark


def takes_file(field: str | None = None) -> Callable[[View], View]:
    """Says that a view reads a file: from that field of a form, or else as the whole body."""
    form = {"type": "object", "properties": {field: {"type": "string", "format": "binary"}}}
    content = (
        {"multipart/form-data": {"schema": form}} if field else {"application/octet-stream": {}}
    )

    def mark(view: View) -> View:
        view.__dict__["content"] = content
        return view

    return mark


def _body(kind: type[T]) -> T:
    if not request.is_json:
        abort(415, "Send the body as JSON, with the Content-Type application/json.")
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        abort(400, f"The JSON body does not fit the description in /api/openapi.json: {error}.")


def _fields(sent: Mapping[str, str], kind: type[T]) -> T:
    given = {name: text for name, text in sent.items() if text}
    try:
        return msgspec.convert(given, kind, strict=False)
    except msgspec.ValidationError as error:
        abort(400, f"An argument does not fit: {error}.")
