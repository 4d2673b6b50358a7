"""The public surface as sorted lines, one promise to a line: `python -m tests.version_1.surface`."""

import ast
import inspect
import re
import sys
import typing
from enum import EnumType
from pathlib import Path

import typer

import battlelog
import battlelog_dashboard
from battlelog.cli import main
from battlelog.server.api import openapi
from battlelog.server.api.routes import ENDPOINTS
from battlelog.server.routes import routes
from battlelog_dashboard.site import Site


def lines():
    return sorted({*_python(), *_commands(), *_routes(), *_events()})


def _python():
    seen = set()
    for name in battlelog.__all__:
        thing = getattr(battlelog, name)
        yield from _signature(name, thing) if inspect.isclass(thing) else _function(name, thing, seen)


def _signature(name, function):
    yield f"python {name}"
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        place = "by keyword" if parameter.kind == parameter.KEYWORD_ONLY else f"at {position}"
        default = "..." if callable(parameter.default) else repr(parameter.default)
        written = str(parameter.replace(annotation=parameter.empty, default=parameter.empty))
        written += "" if parameter.default is parameter.empty else f"={default}"
        if written != "self":
            yield f"python {name}({written}) {place}"


def _function(name, function, seen):
    yield from _signature(name, function)
    for each in [function, *typing.get_overloads(function)]:
        for argument, hint in _hints(each).items():
            yield from _values(f"{name}({argument})", hint, seen)


def _hints(owner):
    """Names that a module defines only for type checking are defined here too."""
    names = dict(vars(module := sys.modules[owner.__module__]))
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            exec(ast.unparse(node.body), names)
    return typing.get_type_hints(owner, names)


def _values(where, hint, seen):
    """The words that may be given or returned, and the members of every value that can be reached."""
    if typing.get_origin(hint) is typing.Literal:
        yield from (f"python {where} may be {word!r}" for word in typing.get_args(hint))
    elif arguments := typing.get_args(hint):
        for argument in arguments:
            yield from _values(where, argument, seen)
    elif getattr(hint, "__module__", "").startswith("battlelog"):
        yield f"python {where} holds {hint.__name__}"
        if hint not in seen:
            seen.add(hint)
            yield from _members(hint, seen)


def _members(kind, seen):
    for name, member in {**dict(inspect.getmembers(kind)), **_hints(kind)}.items():
        where = f"{kind.__name__}.{name}"
        if name.startswith("_") or inspect.ismethoddescriptor(member) or inspect.isbuiltin(member):
            continue
        if inspect.isfunction(function := getattr(member, "fget", member)):
            yield from _function(where, function, seen)
        else:
            yield f"python {where}"
            yield from _values(where, member, seen)


def _commands(command=None, path="battlelog"):
    command = command or typer.main.get_command(main.application(list(main.COMMANDS)))
    yield f"command {path}"
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        if each in arguments:
            names = [f"argument {arguments.index(each) + 1}{'...' if each.nargs == -1 else ''}"]
        else:
            value = "" if each.is_flag else " VALUE..." if each.multiple else " VALUE"
            names = [flag + value for flag in each.opts + each.secondary_opts]
        for name in names:
            yield f"command {path} {name}"
            if not each.required:
                yield f"command {path} {name} is by default {getattr(each.default, 'value', each.default)!r}"
            yield from (
                f"command {path} {name} may be {word}" for word in _choices(each.type_descriptor.annotation)
            )
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from _commands(subcommand, f"{path} {name}")


def _choices(annotation):
    if isinstance(annotation, EnumType):
        return [choice.value for choice in annotation]
    return [word for word in typing.get_args(annotation) if isinstance(word, str)]


def _routes():
    for route in routes(Site(Path("unused"), "http://127.0.0.1")):
        if "{rest" not in route.path:
            yield from (f"route {method} {route.path}" for method in route.methods - {"HEAD"})
    pages = Path(battlelog_dashboard.__file__).with_name("app.py").read_text(encoding="utf-8")
    yield from (f"route page /{page}" for page in re.findall(r'"views/(\w+)\.py"', pages))
    described = openapi.describe(ENDPOINTS)
    for path, operations in described["paths"].items():
        for method, operation in operations.items():
            route = f"route {method.upper()} {path}"
            yield from (f"{route} {each['in']} {each['name']}" for each in operation["parameters"])
            yield from _json(f"{route} takes", operation.get("requestBody", {}))
            yield from _json(f"{route} gives", operation["responses"]["200"])
    yield from _objects(described["components"]["schemas"])


def _events():
    for kind in ("game", "tournament"):
        yield from _objects(battlelog.schema(kind)["$defs"])


def _objects(schemas):
    for name, schema in schemas.items():
        for field, kind in schema.get("properties", {}).items():
            yield f"json {name}.{field}"
            if field not in schema["required"]:
                yield f"json {name}.{field} is optional"
            yield from _json(f"json {name}.{field} may be", kind)


def _json(where, schema):
    for key, value in schema.items() if isinstance(schema, dict) else enumerate(schema):
        if key == "$ref":
            yield f"{where} {value.rpartition('/')[2]}"
        elif key == "enum":
            yield from (f"{where} {word!r}" for word in value)
        elif isinstance(value, dict | list):
            yield from _json(where, value)


if __name__ == "__main__":
    print("\n".join(lines()))
