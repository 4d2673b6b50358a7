"""The errors that users are meant to see. All of them are `BadInput`."""

from collections.abc import Iterable
from copy import copy
from typing import Self


class BadInput(Exception):
    """Input that cannot be used. The message names the file, the place and the cause."""

    def __init__(self, cause: str, source: str | None = None, place: int | str | None = None) -> None:
        super().__init__(cause, source, place)
        self.cause = cause
        self.source = source
        self.place = place

    def __str__(self) -> str:
        place = f"line {self.place}" if isinstance(self.place, int) else self.place
        where = ", ".join(part for part in (self.source, place) if part)
        return f"{where}: {self.cause}" if where else self.cause

    def at(self, source: str | None, place: int | str | None = None) -> Self:
        """The same error, with whichever of file and place it did not know yet."""
        if self.source:
            return self
        located = copy(self)
        located.source, located.place = source, self.place if self.place is not None else place
        return located


class NotFound(BadInput):
    """No game or tournament goes by that name."""


class NotPermitted(BadInput):
    """The caller's role may not do this."""


class Conflict(BadInput):
    """Someone else wrote first. `version` is the stream's last event, where that is known."""

    def __init__(
        self,
        cause: str,
        source: str | None = None,
        place: int | str | None = None,
        *,
        version: int | None = None,
    ) -> None:
        super().__init__(cause, source, place)
        self.version = version


class BrokenChain(BadInput):
    """A log is not what was written, so nothing is worked out from it or added to it."""


class StorageError(BadInput):
    """The data folder could not be read or written. Nothing was stored, and the request may be repeated."""


def refuse_newer(
    kind: str,
    found: int,
    known: int,
    source: str | None = None,
    place: int | str | None = None,
    advice: str = "Upgrade battlelog to open it.",
) -> None:
    if found > known:
        cause = f"this is {kind} format {found}, and this battlelog reads up to format {known}."
        raise BadInput(f"{cause} {advice}", source, place)


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice most like a word that was not understood. For suggestions only, never for guessing."""
    from rapidfuzz import fuzz, process

    match = process.extractOne(word[:200], list(choices), scorer=fuzz.ratio, processor=str.casefold)
    return match[0] if match else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    match = nearest(word, choices)
    return f' Did you mean "{match}"?' if match else ""
