"""The OpenAPI description, made from the routes, their request types and the access table."""

import inspect
import re
from importlib.metadata import version
from typing import get_type_hints

import msgspec
from flask import Blueprint, current_app
from werkzeug.routing import Rule

from searchengine.web.access import MIN_RANKS
from searchengine.web.typed import Json

openapi = Blueprint("openapi", __name__)

_PLACEHOLDER = re.compile(r"<(?:(\w+):)?(\w+)>")
_FAILURE = {"type": "object", "properties": {"error": {"type": "string"}}, "required": ["error"]}


@openapi.get("/api/openapi.json")
def description() -> Json:
    """This description."""
    schemas: Json = {"Failure": _FAILURE}
    paths: Json = {}
    for rule in current_app.url_map.iter_rules():
        if rule.rule.startswith("/api/"):
            for method in sorted((rule.methods or set()) - {"HEAD", "OPTIONS"}):
                path = paths.setdefault(_PLACEHOLDER.sub(r"{\2}", rule.rule), {})
                path[method.lower()] = _operation(rule, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "searchengine", "version": version("searchengine")},
        "paths": paths,
        "security": [{"basic": []}, {}],
        "components": {
            "schemas": schemas,
            "securitySchemes": {"basic": {"type": "http", "scheme": "basic"}},
        },
    }


def _operation(rule: Rule, schemas: Json) -> Json:
    view = current_app.view_functions[rule.endpoint]
    types = inspect.get_annotations(view, eval_str=True)
    in_query = [*([types["query"]] if "query" in types else []), *getattr(view, "reads", ())]
    operation = {
        "operationId": rule.endpoint.replace(".", "_"),
        "summary": (inspect.getdoc(view) or "").partition("\n")[0],
        "x-least-role": MIN_RANKS.get(rule.endpoint, "owner"),
        "parameters": [
            *_path_parameters(rule),
            *(each for kind in in_query for each in _query_parameters(kind)),
        ],
        "responses": {
            "2XX": {"description": "Success."},
            "default": {
                "description": "A sentence that says what is wrong.",
                "content": _as_json({"$ref": "#/components/schemas/Failure"}),
            },
        },
    }
    if "body" in types:
        operation["requestBody"] = {
            "required": True,
            "content": _as_json(_schema(types["body"], view.__module__, schemas)),
        }
    elif content := getattr(view, "content", None):
        operation["requestBody"] = {"required": True, "content": content}
    return operation


def _path_parameters(rule: Rule) -> list[Json]:
    return [
        {
            "name": name,
            "in": "path",
            "required": True,
            "schema": {"type": "integer" if converter == "id" else "string"},
        }
        for converter, name in _PLACEHOLDER.findall(rule.rule)
    ]


def _query_parameters(kind: type) -> list[Json]:
    fields = msgspec.inspect.type_info(kind).fields  # type: ignore[attr-defined]
    hints = get_type_hints(kind, include_extras=True)
    return [
        {
            "name": field.encode_name,
            "in": "query",
            "required": field.required,
            "schema": msgspec.json.schema(hints[field.name]),
        }
        for field in fields
    ]


def _schema(kind: type, module: str, schemas: Json) -> Json:
    """Adds the types that it refers to. Two modules may each have one of the same name."""
    prefix = module.rpartition(".")[2]
    template = f"#/components/schemas/{prefix}.{{name}}"
    (schema,), named = msgspec.json.schema_components([kind], ref_template=template)
    schemas.update({f"{prefix}.{name}": each for name, each in named.items()})
    return schema


def _as_json(schema: Json) -> Json:
    return {"application/json": {"schema": schema}}
