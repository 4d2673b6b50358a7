"""One description of each route, from which both its checks and its OpenAPI entry are made."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Literal, TypeVar

from msgspec import Meta, Struct

from battlelog.app.recorder import Recorder
from battlelog_dashboard.server_config import ServerConfig
from battlelog_events.integrity.grants import Grant

T = TypeVar("T")
Audience = Literal["anyone", "table", "organiser"]
SMALL_BODY_BYTES = 64 * 2**10
LARGE_BODY_BYTES = 4 * 2**20
# A page that a phone saves as one file holds its pictures and fonts too.
ROSTER_BODY_BYTES = 16 * 2**20


class Nothing(Struct, frozen=True):
    """The input of a route that takes none."""


class Following(Struct, frozen=True):
    after: Annotated[int, Meta(ge=0, description="The last event that the caller has seen.")] = 0
    wait: Annotated[float, Meta(ge=0, le=60, description="Seconds to wait for a later one.")] = 0


class Problem(Struct, frozen=True, omit_defaults=True):
    """Why a request was refused. After a conflict, `seq` is the game's last event."""

    error: str
    seq: int | None = None


@dataclass(frozen=True)
class Call(Generic[T]):
    """`given` is the JSON body of a POST, or the query of a GET. `host` is the Host header."""

    config: ServerConfig
    recorder: Recorder
    grant: Grant
    game: str
    given: T
    host: str | None


@dataclass(frozen=True)
class Endpoint:
    """The handler's docstring and annotations are the route's summary, input and output."""

    method: Literal["GET", "POST"]
    path: str
    handler: Callable[[Call[Any]], object]
    audience: Audience = "anyone"
    most_bytes: int = SMALL_BODY_BYTES

    @property
    def takes(self) -> type:
        given: type = self.handler.__annotations__["call"].__args__[0]
        return given

    @property
    def gives(self) -> type:
        returned: type = self.handler.__annotations__["return"]
        return returned
