"""Reading users' files however they were saved, and comparing names however they were typed."""

from functools import lru_cache

from battlelog_events.formats.files import check_size as check_size
from battlelog_events.formats.files import decode as decode
from battlelog_events.formats.files import read_bytes as read_bytes
from battlelog_schemas import limits
from battlelog_schemas.errors import BadInput

_PLAIN = str.maketrans(
    {
        **dict.fromkeys("“”„‟″", '"'),
        **dict.fromkeys("‘’‚′", "'"),
        **dict.fromkeys("–—−‑", "-"),
        **dict.fromkeys("\u200b\ufeff\u00ad", ""),
    }
)


def check_lines(count: int, source: str) -> None:
    if count > limits.LINES_IN_A_FILE:
        raise BadInput(f"has more than the limit of {limits.LINES_IN_A_FILE:,} lines", source)


def from_system(argument: str) -> str:
    """An argument or a file's name as real text, even if the locale could not decode it."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def plain(text: str) -> str:
    """Typographic quotes, dashes and spaces as their typewriter forms."""
    return " ".join(text.translate(_PLAIN).split())


@lru_cache(maxsize=8192)
def fold(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    return plain(name).casefold().replace("armor", "armour")


def unique_names(names: list[str]) -> list[str]:
    """Names made distinct by a stable suffix: the second Tim is `Tim 2`."""
    written = {fold(name) for name in names}
    taken: set[str] = set()
    last_copy: dict[str, int] = {}
    distinct = []
    for name in names:
        candidate = name
        while fold(candidate) in taken or (candidate != name and fold(candidate) in written):
            last_copy[fold(name)] = copy = last_copy.get(fold(name), 1) + 1
            candidate = f"{name} {copy}"
        taken.add(fold(candidate))
        distinct.append(candidate)
    return distinct
