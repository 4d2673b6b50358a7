"""Collects a file's bad lines, so that they can all be reported at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from battlelog_schemas.errors import BadInput

_MOST = 50


class Problems:
    def __init__(self, source: str) -> None:
        self.source = source
        self.count = 0
        self._places: dict[str, list[int | str | None]] = {}

    def add(self, error: BadInput, number: int | None) -> None:
        """Notes an error at a line. One from another file, such as a roster, keeps that file's name."""
        cause, place = (str(error), number) if error.source else (error.cause, error.place or number)
        self._places.setdefault(cause, []).append(place)
        self.count += 1
        if self.count >= _MOST:
            self.raise_any(f"Reading stopped after {_MOST} bad lines.")

    @contextmanager
    def at(self, number: int | None) -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            self.add(error, number)

    def raise_any(self, *closing: str) -> None:
        """Raises one error, placed at the first bad line, with a line of text for each different cause."""
        errors = []
        for cause, (place, *others) in self._places.items():
            again = f" The same on {', '.join(f'line {other}' for other in others)}." if others else ""
            errors.append(BadInput(cause + again, self.source, place))
        errors.sort(key=lambda error: error.place if isinstance(error.place, int) else 0)
        if errors:
            causes = [errors[0].cause, *map(str, errors[1:]), *closing]
            raise BadInput("\n".join(causes), self.source, errors[0].place)
