"""How far a game system enforces each of its named rules."""

from typing import Literal

from msgspec import Struct

Status = Literal["enforced", "enforced given a declared fact", "recorded only"]


class Covered(Struct, frozen=True):
    """`kind` is the system's own word, such as "trait". `page` is the book and its page or section.

    `reason` names the facts that must be declared, or says why the rule is only recorded. `written` shows how
    it appears in the notation, with the notation's own words in backticks.
    """

    kind: str
    name: str
    page: str
    status: Status = "enforced"
    reason: str = ""
    written: str = ""


def status_of(given: str, recorded: str) -> Status:
    """From the facts that a rule needs, and the reason why it is only recorded. Either may be empty."""
    return "recorded only" if recorded else "enforced given a declared fact" if given else "enforced"
