"""How far a game system enforces each of its named rules."""

from typing import Literal

from msgspec import Struct

Status = Literal["enforced", "enforced given a declared fact", "recorded only"]


class CoverageEntry(Struct, frozen=True):
    """One row of a coverage page. `kind` is the system's own word, such as "trait".

    `page` is the book and its page or section. `reason` names the facts that must be declared, or says why
    the rule is only recorded. `written` shows how to log it, with the notation's own words in backticks.
    """

    kind: str
    name: str
    page: str
    status: Status = "enforced"
    reason: str = ""
    written: str = ""


def status_of(given: str, recorded: str) -> Status:
    """A rule's status, from the facts that it needs and the reason why it is only recorded, if any."""
    return "recorded only" if recorded else "enforced given a declared fact" if given else "enforced"
