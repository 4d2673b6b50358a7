"""Parses a BattleScribe or New Recruit file, of any version, into a tree of selections."""

import math
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, SubElement

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from battlelog_events.formats import cells, text
from battlelog_schemas import limits
from battlelog_schemas.errors import BadInput

_MAX_ELEMENTS = 200_000
_CURRENCIES = {"credits", "credit", "creds", "cr", "pts", "points"}
_TOO_DEEP = f"nests deeper than the limit of {limits.NESTING} levels"


class Profile(NamedTuple):
    name: str
    kind: str
    cells: dict[str, str]


class Selection(NamedTuple):
    """A unit, a model or an upgrade. `number` and `cost` are totals; the cost leaves out the children's."""

    name: str
    custom_name: str
    kind: str
    group: str
    number: int
    cost: float
    profiles: tuple[Profile, ...]
    rules: tuple[str, ...]
    children: tuple["Selection", ...]

    def walk(self) -> Iterator["Selection"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Document(NamedTuple):
    name: str | None
    system: str
    faction: str | None
    cost: int | None
    selections: tuple[Selection, ...]


def from_xml(content: str) -> Document:
    if content.count("<") > 2 * _MAX_ELEMENTS:
        raise BadInput(f"holds more than the limit of {_MAX_ELEMENTS:,} elements")
    try:
        root = fromstring(content, forbid_dtd=True)
    except DefusedXmlException as error:
        raise BadInput("declares a document type or entities, which no roster does") from error
    except ParseError as error:
        cause = str(error).split(":")[0]
        raise BadInput(f"is not valid XML ({cause}). Export it again.", place=error.position[0]) from error
    _drop_namespaces(root, 0)
    if root.tag != "roster":
        raise BadInput(f"is XML, but holds a <{root.tag[:40]}> where a BattleScribe <roster> was expected")
    return _document(root)


def from_json(roster: dict[str, object]) -> Document:
    """Parses New Recruit's JSON, which is the XML tree with attributes as fields and text under `$text`."""
    root = Element("roster")
    _fill(root, roster, 0)
    return _document(root)


def _drop_namespaces(element: Element, depth: int) -> None:
    if depth > limits.NESTING:
        raise BadInput(_TOO_DEEP)
    element.tag = element.tag.rpartition("}")[2]
    for child in element:
        _drop_namespaces(child, depth + 1)


def _fill(element: Element, fields: dict[str, object], depth: int) -> None:
    if depth > limits.NESTING:
        raise BadInput(_TOO_DEEP)
    for key, value in fields.items():
        if isinstance(value, list):
            members = SubElement(element, key)
            for member in value:
                if isinstance(member, dict):
                    _fill(SubElement(members, "member"), member, depth + 2)
        elif value is not None and not isinstance(value, dict):
            element.set("value" if key == "$text" else key, str(value))


def _document(root: Element) -> Document:
    forces = list(_forces(root))
    # BattleScribe 1 lists a force's selections under its categories.
    holders = [holder for force in forces for holder in (force, *force.findall("categories/*"))]
    return Document(
        name=cells.clean(root.get("customName") or root.get("name")) or None,
        system=cells.clean(root.get("gameSystemName")),
        faction=next(filter(None, (cells.clean(force.get("catalogueName")) for force in forces)), None),
        cost=round(_cost(root)) or None,
        selections=tuple(_selection(each) for holder in holders for each in holder.findall("selections/*")),
    )


def _forces(parent: Element) -> Iterator[Element]:
    for force in parent.findall("forces/*"):
        yield force
        yield from _forces(force)


def _selection(element: Element) -> Selection:
    return Selection(
        name=cells.clean(element.get("name")),
        custom_name=cells.clean(element.get("customName")),
        kind=element.get("type", "upgrade"),
        group=cells.clean(element.get("group")),
        number=max(0, round(_number(element, "number", 1))),
        cost=_cost(element),
        profiles=tuple(_profile(each) for each in element.findall("profiles/*") if _is_shown(each)),
        rules=tuple(cells.clean(rule.get("name")) for rule in element.findall("rules/*") if _is_shown(rule)),
        children=tuple(map(_selection, element.findall("selections/*"))),
    )


def _is_shown(element: Element) -> bool:
    return element.get("hidden", "").lower() != "true"


def _profile(element: Element) -> Profile:
    return Profile(
        name=cells.clean(element.get("name")),
        kind=text.fold(cells.clean(element.get("typeName") or element.get("profileTypeName"))),
        cells={
            cells.clean(cell.get("name")): (cell.get("value") or cell.text or "").strip()
            for cell in element.findall("characteristics/*")
        },
    )


def _cost(element: Element) -> float:
    costs = [cost for cost in element.findall("costs/*") if text.fold(cost.get("name", "")) in _CURRENCIES]
    return sum(_number(cost, "value", 0) for cost in costs) if costs else _number(element, "points", 0)


def _number(element: Element, attribute: str, default: float) -> float:
    written = element.get(attribute) or default
    try:
        number = float(written)
    except ValueError:
        number = math.nan
    if not abs(number) < 1e9:
        name = cells.clean(element.get("name"))
        raise BadInput(f'the {attribute} of "{name}" is "{str(written)[:30]}", but should be a number')
    return number
