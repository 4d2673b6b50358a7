"""Checks Host and Origin, so that another web site cannot use the server through a visitor's browser."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from battlelog_dashboard.server_config import ServerConfig

_RESPONSE_HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'self'; img-src 'self' data: blob:",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class HostOriginMiddleware:
    def __init__(self, app: ASGIApp, config: ServerConfig) -> None:
        self.app = app
        self.shared = config.shared
        self.network = config.network
        self.names = {"localhost", urlsplit(config.address).hostname}
        if config.shared:
            computer = socket.gethostname().lower()
            self.names |= {computer, f"{computer.partition('.')[0]}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _RESPONSE_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = None if scope["type"] == "lifespan" else self._refusal(Headers(scope=scope))
        if refusal is None:
            if self.network and scope.get("client") and scope.get("server"):
                self.network.note_arrival(scope["client"][0], scope["server"][0])
            await self.app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await WebSocketClose(1008)(scope, receive, send)
        else:
            await PlainTextResponse(refusal, 403)(scope, receive, send)

    def _refusal(self, headers: Headers) -> str | None:
        host = headers.get("host", "")
        if not self._is_ours(host):
            return "This server does not answer to that host name. Use the address that battlelog printed."
        # An exact match is also what keeps Streamlit from looking up this computer's public address.
        if any(origin not in (f"http://{host}", f"https://{host}") for origin in headers.getlist("origin")):
            return "Requests from other web sites are refused."
        return None

    def _is_ours(self, host: str) -> bool:
        """DNS rebinding needs a name, so a shared server answers at whatever number reaches it."""
        try:
            parts = urlsplit(f"//{host}")
            if parts.netloc != host or "@" in host:
                return False
            return parts.hostname in self.names or ip_address(parts.hostname or "").is_loopback or self.shared
        except ValueError:
            return False
