"""Lists the rules that the audit enforces for a game system, and the words of its notation."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import asdict, replace

from battlelog_projections.kernel.coverage import CoverageEntry
from battlelog_projections.rulesets import DEFAULT_RULES, ruleset_named
from battlelog_schemas.vocabulary import FactForm, Purpose, Verb, Vocabulary

_AFTER_A_FACT: dict[FactForm, str] = {
    "flag": "",
    "number": " N",
    "point": " X Y",
    "models": " NAME and NAME",
    "word": " WORD",
}


class Word(Struct, frozen=True):
    """`form` shows how it is written, and `also` are its other spellings."""

    name: str
    form: str
    also: tuple[str, ...]


class SettingRow(Struct, frozen=True):
    """The first of its `values` is the default."""

    name: str
    values: tuple[str, ...]
    about: str


class Coverage(Struct, frozen=True):
    rules: str
    title: str
    entries: list[CoverageEntry]
    settings: list[SettingRow]
    verbs: list[Word]
    facts: list[Word]
    purposes: list[Word]
    outcomes: list[Word]
    derived_from: str | None = None

    def differences(self) -> "Coverage":
        """The rows that an edition changes or adds. For a ruleset of its own, that is all of them."""
        if self.derived_from is None:
            return self
        earlier = coverage(self.derived_from)
        lists = (name for name, rows in asdict(self).items() if isinstance(rows, list))
        new = {
            name: [row for row in getattr(self, name) if row not in getattr(earlier, name)] for name in lists
        }
        return replace(self, **new)

    def markdown(self) -> str:
        return "\n".join(_page(self.differences()))


def coverage(rules: str = DEFAULT_RULES) -> Coverage:
    """Every named rule of a game system, with how far the audit enforces it and how it is written."""
    ruleset = ruleset_named(rules)
    words = ruleset.vocabulary
    return Coverage(
        ruleset.name,
        ruleset.title,
        sorted(ruleset.coverage(), key=lambda entry: (entry.kind, entry.name.casefold())),
        [SettingRow(name, each.values, each.about) for name, each in sorted(words.settings.items())],
        _words(words, {name: _verb_form(name, verb) for name, verb in words.verbs.items()}),
        _words(words, {name: name + _AFTER_A_FACT[form] for name, form in words.facts.items()}),
        _words(words, {name: _dice(purpose) for name, purpose in words.purposes.items()}),
        _words(words, _outcomes(words)),
        ruleset.derived_from,
    )


def _words(words: Vocabulary, forms: dict[str, str]) -> list[Word]:
    spellings = sorted(words.synonyms.items())
    return [
        Word(name, form, tuple(other for other, meant in spellings if meant == name))
        for name, form in sorted(forms.items())
    ]


def _verb_form(name: str, verb: Verb) -> str:
    parts = [
        {"model": "ACTOR", "side": "SIDE"}.get(verb.actor),
        name,
        {"optional": "[TARGET]", "required": "TARGET"}.get(verb.target),
        {"with": "[with WEAPON]", "direct": "[WEAPON]"}.get(verb.weapon),
        {"at": '[at N"]', "direct": '[N"]'}.get(verb.distance),
    ]
    return " ".join(filter(None, parts))


def _dice(purpose: Purpose) -> str:
    die = purpose.die
    if die.name != f"D{len(die.faces)}":
        return f"{die.name} die: {', '.join(map(str, dict.fromkeys(die.faces)))}"
    return " or ".join(f"{count if count > 1 else ''}{die.name}" for count in purpose.dice)


def _outcomes(words: Vocabulary) -> dict[str, str]:
    return (
        dict.fromkeys(words.statuses, "status")
        | {name: f"condition of a {scope}" for name, scope in words.conditions.items()}
        | {name: f"running total of a {scope}" for name, scope in words.counters.items()}
        | dict.fromkeys(words.weapon_conditions, "condition of a weapon")
    )


def _table(title: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    if body := ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]:
        yield from ("", f"## {title}", "", f"| {' | '.join(columns)} |", "|---" * len(columns) + "|", *body)


def _page(found: Coverage) -> Iterator[str]:
    yield f"# {found.title}: what the audit enforces"
    yield ""
    yield f"This page is the output of `battlelog coverage --rules {found.rules}`. The grammar is in"
    yield "[notation.md](notation.md). A rule with nothing under Written adds no words of its own."
    if found.derived_from:
        yield f"It lists only what differs from [{found.derived_from}]({found.derived_from}-coverage.md)."
    kinds = {kind: list(entries) for kind, entries in groupby(found.entries, key=lambda entry: entry.kind)}
    statuses = ("enforced", "enforced given a declared fact", "recorded only")
    counts = Counter((entry.kind, str(entry.status)) for entry in found.entries)
    totals = ([kind, *(str(counts[kind, status]) for status in statuses)] for kind in kinds)
    yield from _table("Totals", ["Kind", *map(str.capitalize, statuses)], totals)
    for kind, entries in kinds.items():
        rows = ((e.name, e.page, ": ".join(filter(None, (e.status, e.reason))), e.written) for e in entries)
        yield from _table(f"Each {kind}", ("Name", "Where", "Status", "Written"), rows)
    settings = ((f"`{each.name}`", ", ".join(each.values), each.about) for each in found.settings)
    yield from _table("Settings", ("Name", "Values, the default first", "Meaning"), settings)
    for title, words in (("Verbs", found.verbs), ("Facts", found.facts)):
        yield from _table(title, ("Form", "Also"), ((f"`{w.form}`", ", ".join(w.also)) for w in words))
    for title, column, words in (("Rolls", "Dice", found.purposes), ("Outcomes", "Kind", found.outcomes)):
        listed = ((f"`{word.name}`", word.form, ", ".join(word.also)) for word in words)
        yield from _table(title, ("Word", column, "Also"), listed)
