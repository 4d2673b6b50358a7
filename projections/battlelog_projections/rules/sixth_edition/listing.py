"""How far each rule of the draft is enforced."""

from collections.abc import Iterator

from battlelog_projections.kernel.coverage import Covered, status_of
from battlelog_projections.rules.sixth_edition import citations, vocabulary
from battlelog_projections.rules.sixth_edition.effects import REGISTRY
from battlelog_projections.rules.sixth_edition.troopers import UNIT_TYPES


def coverage() -> Iterator[Covered]:
    for rule, (needs, recorded) in citations.CORE.items():
        yield Covered("core rule", rule.name, rule.where, status_of(needs, recorded), recorded or needs)
    for name, (_, move, rules) in UNIT_TYPES.items():
        recorded = "its Gargantuan rule is not enforced" if "Gargantuan" in rules else ""
        where, told = citations.cite(name, "Unit Types").where, ", ".join([f"Move {move}", *rules])
        yield Covered("unit type", name, where, status_of("", recorded), recorded, told)
    yield from (unit.covered() for unit in REGISTRY.all().values())
    for name, setting in vocabulary.VOCABULARY.settings.items():
        values = ", ".join(f"`{value}`" for value in setting.values)
        yield Covered("setting", name, "January 2012 draft", written=f"{values}. {setting.about}")
