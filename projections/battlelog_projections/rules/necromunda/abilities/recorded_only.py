"""Skills, wargear, terrain and special rules that can be logged but that the audit does not enforce."""

import msgspec

from battlelog_schemas.catalogue.necromunda import data_files
from ..declarations import Declarations
from ..fighters import Kind

declare = Declarations()


class Group(msgspec.Struct, forbid_unknown_fields=True):
    """Abilities that go unchecked for the same reason, with the page of each by its name."""

    reason: str
    pages: dict[str, int]
    may_change_anything: bool = False


GROUPS = msgspec.convert(data_files.section("recorded-only", "groups"), dict[Kind, list[Group]])
_ALIASES = data_files.section("recorded-only", "aliases")

for kind, groups in GROUPS.items():
    for group in groups:
        for name, page in group.pages.items():
            ability = declare.cited(kind, name, page or None, *_ALIASES.get(name, ()))
            ability.recorded_only(group.reason, may_change_anything=group.may_change_anything)
