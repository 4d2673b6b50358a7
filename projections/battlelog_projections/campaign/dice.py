"""Dice as campaign tables write them, such as `2D6x10`, `D6+1` and `D66`, and the rolls that players type."""

import re
from collections.abc import Callable

from msgspec import Struct

from battlelog_schemas.campaign import Roll
from battlelog_schemas.errors import BadInput

Roller = Callable[[int], int]
"""Rolls one die with this many sides."""

_DICE = re.compile(r"(-?)(\d?)D(\d{1,3})([+-]\d+)?(?:[x×](\d+))?([+-]\d+)?", re.IGNORECASE)


def is_constant(amount: str) -> bool:
    return bool(re.fullmatch(r"[+-]?[0-9]{1,6}", amount))


class Dice(Struct, frozen=True):
    """The result is (the dice + `bonus`) x `times` + `extra`. A D66 is two dice, read as tens and units."""

    written: str
    count: int
    sides: int
    bonus: int
    times: int
    extra: int
    as_digits: bool

    @classmethod
    def parse(cls, written: str) -> "Dice":
        if not (found := _DICE.fullmatch(re.sub(r"[ ()]", "", written))):
            raise BadInput(f'"{written}" is not a roll of dice, such as 2D6x10.')
        minus, count, sides, bonus, times, extra = found.groups()
        dice = (2, 6) if sides == "66" else (int(count or 1), int(sides))
        multiplier = int(times or 1) * (-1 if minus else 1)
        return cls(written, *dice, int(bonus or 0), multiplier, int(extra or 0), sides == "66")

    @property
    def hint(self) -> str:
        if self.count == 1:
            return f"Give what the die shows, from 1 to {self.sides}."
        if self.as_digits:
            return "Give the two dice, tens first, such as 52."
        return f"Give each of the {self.count} dice, with spaces between them, or their total."

    def rolled(self, purpose: str, roller: Roller) -> Roll:
        return self._of_faces(purpose, tuple(roller(self.sides) for _ in range(self.count)), by_app=True)

    def typed(self, purpose: str, text: str) -> Roll:
        """Reads the faces that a player typed, or their total."""
        words = list(text.strip()) if self.as_digits else re.split(r"[\s,+]+", text.strip())
        words = [word for word in words if word not in (" ", ",")]
        if all(re.fullmatch("[0-9]{1,3}", word) for word in words):
            faces = tuple(map(int, words))
            if len(faces) == self.count and all(1 <= face <= self.sides for face in faces):
                return self._of_faces(purpose, faces, by_app=False)
            if len(faces) == 1 and not self.as_digits and self.count <= faces[0] <= self.count * self.sides:
                return Roll(purpose, self.written, self._result(faces[0]))
        raise BadInput(f'"{text[:30]}" is not a roll for {self.written}. {self.hint}')

    def _of_faces(self, purpose: str, faces: tuple[int, ...], *, by_app: bool) -> Roll:
        total = 10 * faces[0] + faces[1] if self.as_digits else sum(faces)
        return Roll(purpose, self.written, self._result(total), faces, by_app)

    def _result(self, total: int) -> int:
        return (total + self.bonus) * self.times + self.extra
