"""A uvicorn server that goes on accepting connections after one has failed."""

import asyncio
import socket
from contextlib import suppress

import uvicorn

_RETRY_SECONDS = 0.05


class Server(uvicorn.Server):
    """On Windows, asyncio's own server closes its listener at the first failed accept (CPython issue 93821),
    and its other event loop can watch only 512 sockets. So connections are accepted here."""

    def __init__(self, config: uvicorn.Config, listener: socket.socket) -> None:
        super().__init__(config)
        self._listener = listener
        self._connecting: set[asyncio.Task[None]] = set()

    def serve_until_stopped(self) -> None:
        self.run(sockets=[])

    async def main_loop(self) -> None:
        accepting = asyncio.create_task(self._accept())
        try:
            await super().main_loop()
        finally:
            accepting.cancel()

    async def _accept(self) -> None:
        self._listener.setblocking(False)
        while True:
            try:
                connection, _ = await asyncio.get_running_loop().sock_accept(self._listener)
            except OSError:
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            task = asyncio.create_task(self._connect(connection))
            self._connecting.add(task)
            task.add_done_callback(self._connecting.discard)

    async def _connect(self, connection: socket.socket) -> None:
        with suppress(OSError):
            await asyncio.get_running_loop().connect_accepted_socket(self._protocol, connection)

    def _protocol(self) -> asyncio.Protocol:
        return self.config.http_protocol_class(  # type: ignore[call-arg]
            config=self.config, server_state=self.server_state, app_state=self.lifespan.state
        )
