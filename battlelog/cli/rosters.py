"""The command that reads a roster file, and prints its models and advice."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from battlelog.app import rosters
from battlelog.cli.common import Data, Json, print_json, say
from battlelog_projections.replay.describe import plural
from battlelog_projections.rosters import RosterReport
from battlelog_schemas.forces import Model, Weapon


def roster(
    file: Annotated[Path, Argument(help="A roster builder's export, a saved gang page or a spreadsheet.")],
    budget: Annotated[int | None, Option(min=0, help="The credits or points agreed on.")] = None,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Read a roster, list what is not recognised, and advise on budget, composition and weapon slots."""
    report = rosters.roster(file, budget=budget, data=data)
    if as_json:
        print_json(_report_json(report))
    else:
        _print_report(report, budget)


def _report_json(report: RosterReport) -> dict[str, object]:
    return {
        "rules": report.rules,
        "gang": report.gang,
        "name": report.name,
        "cost": report.cost,
        "models": [_model_json(model, report) for model in report.models],
        "unknown": list(report.unknown),
        "nearest": report.unknown,
        "advice": report.advice,
    }


def _model_json(model: Model, report: RosterReport) -> dict[str, object]:
    blank = dict.fromkeys(report.weapon_columns)

    def profiles(weapon: Weapon) -> list[dict[str, object]]:
        return [{"name": each.name, **blank, **each.stats, "traits": each.traits} for each in weapon.profiles]

    return {
        "name": model.name,
        "type": model.type,
        "unit": model.unit,
        "profile": model.profile,
        "weapons": [{"name": weapon.name, "profiles": profiles(weapon)} for weapon in model.weapons],
        "gear": [gear.name for gear in model.listed_gear],
        "accessories": [{"name": gear.name, "weapon": gear.weapon} for gear in model.gear if gear.weapon],
        "skills": model.skills,
        "rules": model.rules,
        "injuries": report.injuries.get(model.name, ()),
        "unknown": model.unknown,
        "cost": model.cost,
        "recovering": model.name in report.recovering,
    }


def _print_report(report: RosterReport, budget: int | None) -> None:
    title = f"{report.name} ({report.gang})" if report.name and report.gang else report.name or report.gang
    limit = "" if budget is None else f" of {budget:,}"
    size = plural(len(report.models), "model")
    say(f"{title or 'Roster'}: {size}, {report.cost:,}{limit} {report.currency}")
    for unit, members in groupby(report.models, lambda model: model.unit):
        if unit:
            say(f"\n== {unit} ==")
        for _, alike in groupby(members, lambda model: _likeness(model, report)):
            _print_models(list(alike), report)
    if report.unknown:
        say("\nNot recognised. These are kept, and the audit does not check what they could affect:")
    for item, match in report.unknown.items():
        say(f"  {item}" + (f" (nearest: {match})" if match else ""))
    if report.advice:
        say("\nAdvice:")
    for remark in report.advice:
        say(f"  {remark}")


def _likeness(model: Model, report: RosterReport) -> list[str]:
    """A squad's identical models are shown once."""
    return [model.type, *_details(model, report)] if model.unit else [model.name]


def _print_models(alike: list[Model], report: RosterReport) -> None:
    model = alike[0]
    name = model.name if len(alike) == 1 else f"{len(alike)} x {model.type}"
    cost = sum(each.cost or 0 for each in alike)
    labels = [
        model.type if model.type not in name else "",
        f"cost {cost}" if cost else "",
        "recovering" if model.name in report.recovering else "",
    ]
    say(f"\n{name} ({', '.join(filter(None, labels))})" if any(labels) else f"\n{name}")
    for line in _details(model, report):
        say(f"  {line}")


def _details(model: Model, report: RosterReport) -> list[str]:
    lists = {
        "Weapons": _counted(map(_weapon, model.weapons)),
        "Gear": _counted(
            f"{gear.name} (on the {gear.weapon})" if gear.weapon else gear.name for gear in model.listed_gear
        ),
        "Skills": _counted(model.skills),
        "Injuries": _counted(report.injuries.get(model.name, ())),
        "Not recognised": _counted(model.unknown),
    }
    statline = "  ".join(f"{key} {'-' if value is None else value}" for key, value in model.profile.items())
    return [statline, *(f"{heading}: {names}" for heading, names in lists.items() if names)]


def _weapon(weapon: Weapon) -> str:
    modes = ", ".join(profile.name or "standard" for profile in weapon.profiles)
    crafted = "master-crafted " if any("Master-Crafted" in each.traits for each in weapon.profiles) else ""
    return crafted + (f"{weapon.name} ({modes})" if len(weapon.profiles) > 1 else weapon.name)


def _counted(names: Iterable[str]) -> str:
    return ", ".join(name if count == 1 else f"{count} x {name}" for name, count in Counter(names).items())
