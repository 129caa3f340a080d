"""The site at `/` and Datasette at `/data/`."""

import os
from functools import partial
from ipaddress import ip_address
from pathlib import Path

from starlette.responses import PlainTextResponse, RedirectResponse, StreamingResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nightreel.domain.paths import DATABASE, SITE
from nightreel.serve.live import PREFIX, LiveDatasette
from nightreel.serve.site_files import SiteFiles, override_system_types

# A private page's address must not leak as a referrer, and no cached answer may outlive its build.
HEADERS = {
    b"cache-control": b"no-cache",
    b"referrer-policy": b"no-referrer",
    b"x-content-type-options": b"nosniff",
}
PROXY_HEADERS = {b"forwarded", b"via", b"x-forwarded-for", b"x-forwarded-host", b"x-real-ip"}


class App:
    """The ASGI app. With `owner` it withholds nothing, and answers only this machine's browser."""

    def __init__(self, out: Path, owner: bool) -> None:
        override_system_types()
        self._out, self._owner = out, owner
        self._site = SiteFiles(out / SITE)
        self._datasette = LiveDatasette(out / DATABASE, owner)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._route(scope)(scope, receive, partial(_send_with_headers, send))

    def _route(self, scope: Scope) -> ASGIApp:
        if self._owner and not _is_local(dict(scope["headers"])):
            refusal = "With --owner, Nightreel answers only at localhost, and not through a proxy."
            return PlainTextResponse(refusal, 403)
        if self._owner and scope["path"] == f"{PREFIX}/{Path(DATABASE).name}":
            # Datasette offers only a file that it has first hashed and counted, row by row.
            return self._download
        if scope["path"] == PREFIX:
            return RedirectResponse(f"{PREFIX}/", 302)
        if scope["raw_path"].startswith(f"{PREFIX}/".encode()):
            return self._datasette
        return self._site

    async def _download(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Send the database from one open file, which a build cannot replace half-way."""
        with (self._out / DATABASE).open("rb") as file:
            blocks = iter(partial(file.read, 2**20), b"")
            headers = {"content-length": str(os.fstat(file.fileno()).st_size)}
            response = StreamingResponse(blocks, 200, headers, "application/vnd.sqlite3")
            await response(scope, receive, send)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _is_local(headers: dict[bytes, bytes]) -> bool:
    """A tunnel also arrives over loopback, and so does a web page whose name points there."""
    address = headers.get(b"host", b"").decode("latin-1")
    name, _, port = address.rpartition(":")
    host = name if name and port.isdigit() else address
    return is_loopback(host.strip("[]")) and not PROXY_HEADERS & headers.keys()


async def _send_with_headers(send: Send, message: Message) -> None:
    if message["type"] == "http.response.start":
        headers = {name.lower(): value for name, value in message["headers"]} | HEADERS
        message = {**message} | {"headers": list(headers.items())}
    await send(message)
