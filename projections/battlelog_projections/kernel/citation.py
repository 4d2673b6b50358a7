"""A rule's name and its place in a book."""

from msgspec import Struct


class Rule(Struct, frozen=True):
    """`where` is the book and its page or section."""

    name: str
    where: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.where})" if self.where else self.name
