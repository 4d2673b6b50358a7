"""Takes an API request to its handler, checking the rate limit, the token and the body."""

import asyncio
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import unquote
from weakref import WeakValueDictionary

import msgspec
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from battlelog.app.recorder import Recorder
from battlelog.app.tokens import grant_for, known_grant
from battlelog.server.api.endpoint import Call, Endpoint, Following, Problem
from battlelog.server.api.priority import PRIORITY
from battlelog.server.api.throttle import Throttle
from battlelog_dashboard.server_config import ServerConfig, tokens_in
from battlelog_events.integrity.grants import ORGANISER, SPECTATOR, Grant
from battlelog_schemas.errors import BadInput, Conflict, NotFound, NotPermitted, StorageError

# A ruling is written by a page or another program, which cannot wake those who wait.
_LOOK_AGAIN_SECONDS = 1.0
# Says which side a tab is, when its browser's cookie holds several. It grants nothing.
_SIDE_HEADER = "battlelog-side"


class Refused(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Dispatcher:
    def __init__(self, config: ServerConfig) -> None:
        self.config = config
        self.recorder = Recorder(config.folder)
        self.callers = Throttle(per_second=50, burst=200)
        # Wider, since many bots may share an address; it stops a caller who makes up tokens.
        self.addresses = Throttle(per_second=500, burst=2000)
        self._table_workers = ThreadPoolExecutor(32, "battlelog-table")
        self._spectator_workers = ThreadPoolExecutor(4, "battlelog-spectator")
        self._queues: WeakValueDictionary[tuple[str, bool], asyncio.Lock] = WeakValueDictionary()
        self._changed: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()

    async def answer(self, endpoint: Endpoint, request: Request) -> Response:
        try:
            return json_response(await self._result(endpoint, request))
        except Refused as refusal:
            return refuse(refusal.status, str(refusal))
        except Conflict as conflict:
            return json_response(Problem(str(conflict), conflict.version), 409)
        except (StorageError, OSError) as failure:
            cause = failure.cause if isinstance(failure, StorageError) else failure.strerror
            return refuse(507, f"The laptop could not save this. Is its disk full? It says: {cause}")
        except NotPermitted as refusal:
            return refuse(403, str(refusal))
        except NotFound as missing:
            return refuse(404, str(missing))
        except (BadInput, msgspec.DecodeError, UnicodeDecodeError, RecursionError, ClientDisconnect) as error:
            # A file that could not be opened is no fault of the move, which the phone must keep.
            return refuse(507 if isinstance(error.__cause__, OSError) else 400, str(error))
        except Exception:
            # A phone must be able to tell our own bug from a lost connection, or it would resend for ever.
            logging.getLogger(__name__).exception("%s %s failed", endpoint.method, endpoint.path)
            return refuse(500, "This is a fault in battlelog. The laptop's terminal has the details.")

    async def _result(self, endpoint: Endpoint, request: Request) -> object:
        game, tokens = request.path_params.get("game", ""), _tokens(request)
        address = request.client.host if request.client else ""
        if not self.callers.allows((address, *tokens)) or not self.addresses.allows(address):
            raise Refused(429, "Too many requests. Wait a second.")
        if endpoint.audience != "anyone" and not tokens:
            raise Refused(401, _NO_TOKEN)
        body = await _body(request, endpoint.most_bytes) if endpoint.method == "POST" else None
        query: object = None
        if body is None:
            query = msgspec.convert(dict(request.query_params), endpoint.takes, strict=False)
        if isinstance(query, Following):
            await self._wait(game, query)

        loop, grant = asyncio.get_running_loop(), SPECTATOR
        if tokens:
            PRIORITY.in_transit()
            held = [await self._grant_for(token) for token in tokens]
            if side := unquote(request.headers.get(_SIDE_HEADER, "")):
                held = [each for each in held if each.role != "side" or each.name == side]
            grant = self._admitted(endpoint, held, game)
        at_table, host = grant != SPECTATOR, request.headers.get("host")

        def handle() -> object:
            given = query if body is None else msgspec.json.decode(body, type=endpoint.takes)
            with PRIORITY.request(urgent=at_table):
                return endpoint.handler(Call(self.config, self.recorder, grant, game, given, host))

        # A game's requests queue here and not in a worker, so a table takes one worker however much it sends.
        async with self._queues.setdefault((game, at_table), asyncio.Lock()):
            workers = self._table_workers if at_table else self._spectator_workers
            result = await loop.run_in_executor(workers, handle)
        if body is not None and (changed := self._changed.pop(game, None)):
            changed.set()
        return result

    async def _grant_for(self, token: str) -> Grant:
        loop, folder = asyncio.get_running_loop(), self.config.folder
        known = known_grant(folder, token)
        return known or await loop.run_in_executor(self._table_workers, grant_for, folder, token)

    def _admitted(self, endpoint: Endpoint, held: list[Grant], game: str) -> Grant:
        own = (grant for grant in held if grant == ORGANISER or (grant.role, grant.stream) == ("side", game))
        grant = next(own, SPECTATOR)
        if endpoint.audience == "organiser" and ORGANISER in held:
            return ORGANISER
        if endpoint.audience == "anyone" or (endpoint.audience == "table" and grant != SPECTATOR):
            return grant
        if all(each == SPECTATOR for each in held):
            raise Refused(401, _NO_TOKEN)
        who = "this game's sides and the organiser" if endpoint.audience == "table" else "the organiser"
        raise Refused(403, f"Only {who} can do this.")

    async def _wait(self, game: str, following: Following) -> None:
        deadline = time.monotonic() + following.wait
        while (left := deadline - time.monotonic()) > 0:
            changed = self._changed.setdefault(game, asyncio.Event())
            # One indexed read that no writer can block, so it is cheaper here than in a thread.
            if self.recorder.version(game) != following.after:
                return
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), min(left, _LOOK_AGAIN_SECONDS))
                return


_NO_TOKEN = "This needs a valid token. Scan your QR code again, or send Authorization: Bearer TOKEN."


def _tokens(request: Request) -> list[str]:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return [token]
    return tokens_in(request.cookies, ("side", "organiser"))


async def _body(request: Request, most_bytes: int) -> bytes:
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise Refused(415, "Send the body as application/json.")
    too_large = Refused(413, f"The body is over the limit of {most_bytes:,} bytes.")
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most_bytes:
            raise too_large
    return bytes(body)


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, {"Cache-Control": "no-store"}, "application/json")


def refuse(status: int, message: str) -> Response:
    response = json_response(Problem(message), status)
    response.headers.update({401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}.get(status, {}))
    return response
