"""The OpenAPI description, generated from the endpoints' own types."""

import inspect
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import msgspec

from battlelog.server.api.endpoint import Endpoint, Problem

Json = dict[str, Any]
_WHO = {"table": "A side of this game, or the organiser.", "organiser": "Only the organiser."}
_REFUSALS = {
    "400": "The request cannot be used",
    "404": "There is no such game",
    "429": "Too many requests: wait for Retry-After seconds",
}
_OF_TOKENS = {"401": "No valid token", "403": "Not this role's to do"}
_OF_WRITES = {
    "409": "Someone else wrote first",
    "413": "The body is too large",
    "415": "The body is not application/json",
    "507": "The disk is full or the store cannot be written. Nothing was stored",
}


def describe(endpoints: Sequence[Endpoint]) -> Json:
    types = [Problem, *(kind for endpoint in endpoints for kind in (endpoint.takes, endpoint.gives))]
    schemas, components = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    problem, *rest = schemas
    paths: dict[str, Json] = {}
    for endpoint, takes, gives in zip(endpoints, rest[::2], rest[1::2], strict=True):
        operation = _operation(endpoint, gives, problem)
        if endpoint.method == "POST":
            operation["requestBody"] = {"required": True, **_content(takes)}
        else:
            query = components[takes["$ref"].rpartition("/")[2]]["properties"]
            operation["parameters"] += [{"name": n, "in": "query", "schema": s} for n, s in query.items()]
        paths.setdefault(endpoint.path, {})[endpoint.method.lower()] = operation
    return {
        "openapi": "3.1.0",
        "info": {"title": "battlelog", "version": version("battlelog")},
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(endpoint: Endpoint, gives: Json, problem: Json) -> Json:
    guarded = endpoint.audience != "anyone"
    refusals = _REFUSALS | (_OF_TOKENS if guarded else {}) | (_OF_WRITES if endpoint.method == "POST" else {})
    summary, _, detail = (inspect.getdoc(endpoint.handler) or "").partition("\n\n")
    game = {"name": "game", "in": "path", "required": True, "schema": {"type": "string"}}
    return {
        "operationId": endpoint.handler.__name__,
        "summary": summary,
        "description": f"{_WHO.get(endpoint.audience, 'Anyone.')} {detail}".strip(),
        "security": [{"token": []}] if guarded else [],
        "parameters": [game] if "{game}" in endpoint.path else [],
        "responses": {
            "200": {"description": "Done", **_content(gives)},
            **{status: {"description": why, **_content(problem)} for status, why in sorted(refusals.items())},
        },
    }


def _content(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}
