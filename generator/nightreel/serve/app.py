"""The site at `/` and Datasette at `/data/`."""

import mimetypes
import os
import stat
from contextlib import suppress
from functools import partial
from ipaddress import ip_address
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, RedirectResponse, Response, StreamingResponse
from starlette.staticfiles import NotModifiedResponse, StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nightreel.domain.paths import DATABASE, SITE
from nightreel.serve.live import PREFIX, LiveDatasette

# A private page's address must not leak as a referrer, and no cached answer may outlive its build.
HEADERS = {
    b"cache-control": b"no-cache",
    b"referrer-policy": b"no-referrer",
    b"x-content-type-options": b"nosniff",
}
PROXY_HEADERS = {b"forwarded", b"via", b"x-forwarded-for", b"x-forwarded-host", b"x-real-ip"}
# What Python's own table lacks in some of its versions.
MORE_TYPES = {
    ".atom": "application/atom+xml",
    ".js": "text/javascript",
    ".webp": "image/webp",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
}


class App:
    """The ASGI app. With `owner` it withholds nothing, and answers only this machine's browser."""

    def __init__(self, out: Path, owner: bool) -> None:
        # Python prefers the system's table to its own, and on Windows that can make .js text/plain.
        for suffix, kind in (mimetypes.MimeTypes().types_map[True] | MORE_TYPES).items():
            mimetypes.add_type(kind, suffix)
        self._out, self._owner = out, owner
        self._site = StaticFiles(directory=out / SITE, check_dir=False)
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
        if scope["method"] not in ("GET", "HEAD"):
            return PlainTextResponse("Method Not Allowed", 405, {"allow": "GET, HEAD"})
        index = "index.html" if scope["path"].endswith("/") else ""
        if not (page := self._file(Path(self._site.get_path(scope), index), 200)):
            return self._file(Path("404.html"), 404) or PlainTextResponse("Not found", 404)
        is_known = self._site.is_not_modified(page.headers, Headers(scope=scope))
        return NotModifiedResponse(page.headers) if is_known else page

    def _file(self, path: Path, status: int) -> Response | None:
        """A file of the site, unless it is hidden. Starlette follows no link out of the site.

        Its own response would send the length first and open the file later, when it may be new.
        """
        with suppress(OSError, ValueError):  # it is unreadable, or a build has just removed it
            real, found = self._site.lookup_path(str(path))
            names = (*path.parts, *Path(real).relative_to((self._out / SITE).resolve()).parts)
            if found and stat.S_ISREG(found.st_mode) and not any(n.startswith(".") for n in names):
                content, (kind, _) = Path(real).read_bytes(), mimetypes.guess_type(real)
                if kind == "text/html":
                    # Show the link to Datasette, which the page hides on a host that has none.
                    content = content.replace(b"<a hidden data-served=", b"<a href=")
                headers = {"etag": f'"{found.st_mtime_ns}-{found.st_size}"'}
                return Response(content, status, headers, kind or "application/octet-stream")
        return None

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
