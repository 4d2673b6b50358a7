"""What battlelog offers to programs, as (owner, promise) pairs. No Python type's name is among them."""

import ast
import inspect
import sys
import typing
from enum import EnumType
from pathlib import Path

import msgspec
import typer

import battlelog
from battlelog.cli import main
from battlelog.server.api import openapi
from battlelog.server.api.routes import ENDPOINTS
from battlelog.server.routes import routes
from battlelog_dashboard.navigation import SECTIONS
from battlelog_dashboard.server_config import ServerConfig


def offered():
    return {*_python(), *_commands(), *_routes(), *_events()}


def _python():
    for name in battlelog.__all__:
        yield "python", name
        if inspect.isfunction(function := getattr(battlelog, name)):
            yield from _parameters(f"python {name}", function)
            for each in [function, *typing.get_overloads(function)]:
                for argument, hint in _hints(each).items():
                    yield from _values(f"python {name}({argument.replace('return', '')})", hint)
    for name, method in inspect.getmembers(_hints(battlelog.tournament)["return"], inspect.isfunction):
        if not name.startswith("_"):
            yield "python tournament()", name
            yield from _parameters(f"python tournament().{name}", method)


def _parameters(owner, function):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for position, parameter in enumerate(parameters, 1):
        default = "..." if callable(parameter.default) else repr(parameter.default)
        written = str(parameter.replace(annotation=parameter.empty, default=parameter.empty))
        written += "" if parameter.default is parameter.empty else f"={default}"
        yield (
            owner,
            f"{written} at {position}" if parameter.kind == parameter.POSITIONAL_OR_KEYWORD else written,
        )


def _values(owner, hint):
    """The words of a choice, and the fields of a value, which are also its `--json` keys."""
    if typing.get_origin(hint) is typing.Literal:
        yield from ((owner, repr(word)) for word in typing.get_args(hint))
    elif typing.is_typeddict(hint):
        yield from ((owner, name) for name in hint.__annotations__)
    elif arguments := typing.get_args(hint):
        for argument in arguments:
            yield from _values(owner, argument)
    elif inspect.isclass(hint) and issubclass(hint, msgspec.Struct):
        hints = _hints(hint)
        for name, key in zip(hint.__struct_fields__, hint.__struct_encode_fields__, strict=True):
            yield owner, name if name == key else f"{name} as {key}"
            yield from _values(f"{owner}.{name}", hints[name])


def _hints(owner):
    """Names that a module defines only for type checking are defined here too."""
    names = dict(vars(module := sys.modules[owner.__module__]))
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            exec(ast.unparse(node.body), names)
    return typing.get_type_hints(owner, names)


def _choices(annotation):
    if isinstance(annotation, EnumType):
        return [choice.value for choice in annotation]
    return [word for word in typing.get_args(annotation) if isinstance(word, str)]


def _commands(command=None, path="battlelog"):
    command = command or typer.main.get_command(main.application(list(main.COMMANDS)))
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        if each in arguments:
            names = [f"argument {arguments.index(each) + 1}{'...' if each.nargs == -1 else ''}"]
        else:
            value = "" if each.is_flag else " VALUE..." if each.multiple else " VALUE"
            names = [flag + value for flag in each.opts + each.secondary_opts]
        default = getattr(each.default, "value", each.default)
        for name in names:
            yield path, name
            if default and not each.required:
                yield path, f"{name} is by default {default!r}"
            yield from ((path, f"{name} may be {word}") for word in _choices(each.type_descriptor.annotation))
    for name, subcommand in getattr(command, "commands", {}).items():
        yield path, name
        yield from _commands(subcommand, f"{path} {name}")


def _routes():
    for route in routes(ServerConfig(Path("unused"), "http://127.0.0.1")):
        if "{rest" not in route.path:
            yield from ((f"route {route.path_format}", method) for method in route.methods - {"HEAD"})
    yield from (("pages", f"/{view.name}") for section in SECTIONS for view in section.views)
    described = openapi.describe(ENDPOINTS)
    schemas, events = described["components"]["schemas"], battlelog.schema("game")["$defs"]
    for path, operations in described["paths"].items():
        for method, operation in operations.items():
            route = f"route {method.upper()} {path}"
            yield from (
                (route, f"?{each['name']}") for each in operation["parameters"] if each["in"] == "query"
            )
            yield from _json(f"{route} takes", operation.get("requestBody", {}), schemas, events)
            yield from _json(f"{route} gives", operation["responses"]["200"], schemas, events)


def _events():
    for kind in ("game", "tournament"):
        schema = battlelog.schema(kind)
        yield from _json(f"log of a {kind}", {"$ref": schema["$ref"]}, schema["$defs"], ())


def _json(owner, schema, schemas, listed_elsewhere):
    """The keys and the words that a JSON value can hold, each under its path."""
    for key, value in schema.items() if isinstance(schema, dict) else enumerate(schema):
        if key == "$ref":
            name = value.rpartition("/")[2]
            fields, inner = dict(schemas[name].get("properties", {})), owner
            if len(tags := fields.get("type", {}).get("enum", ())) == 1:
                yield owner, f"type {tags[0]}"
                inner = f"{owner.partition('.')[0]} [{fields.pop('type')['enum'][0]}]"
            for field, kind in fields.items() if name not in listed_elsewhere else ():
                yield inner, field
                yield from _json(f"{inner}.{field}", kind, schemas, listed_elsewhere)
        elif key == "enum":
            yield from ((owner, repr(word)) for word in value)
        elif isinstance(value, dict | list):
            yield from _json(owner, value, schemas, listed_elsewhere)
