"""Serves the static files of the page on which phones record a game."""

from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import BaseRoute, Route

_STATIC = Path(__file__).with_name("static")
# Named here, since some Windows computers guess text/plain for scripts, which browsers then refuse.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'self'",
}


def routes() -> list[BaseRoute]:
    files = {p.relative_to(_STATIC).as_posix(): p for p in _STATIC.rglob("*") if p.suffix in _TYPES}

    async def send(request: Request) -> FileResponse:
        path = files.get("/".join(request.path_params.values()) or "index.html")
        if path is None:
            raise HTTPException(404)
        return FileResponse(path, headers=_HEADERS, media_type=_TYPES[path.suffix])

    return [Route(path, send) for path in ("/table", "/table/{name}", "/table/{folder}/{name}")]
