"""The files of `site/`, served as a static host would serve them."""

import mimetypes
import os
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import PlainTextResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

# What Python's own table lacks in some of its versions.
MORE_TYPES = {
    ".atom": "application/atom+xml",
    ".js": "text/javascript",
    ".webp": "image/webp",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
}


def override_system_types() -> None:
    """Python prefers the system's table to its own, and on Windows that can make .js text/plain."""
    for suffix, kind in (mimetypes.MimeTypes().types_map[True] | MORE_TYPES).items():
        mimetypes.add_type(kind, suffix)


class SiteFiles(StaticFiles):
    """Starlette lists no folder and follows no link out of the site. This also hides dotfiles."""

    def __init__(self, site: Path) -> None:
        super().__init__(directory=site, check_dir=False)
        self._site = site

    async def check_config(self) -> None:
        """A missing site is no error: its pages are not found, until a build brings them."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        if scope["path"].endswith("/"):
            path = str(Path(path, "index.html"))
        try:
            return await super().get_response(path, scope)
        except HTTPException as error:
            if error.status_code == 405:
                return PlainTextResponse(error.detail, 405, {"allow": "GET, HEAD"})
        except OSError:  # it is unreadable, or a build has just removed it
            pass
        page, found = self.lookup_path("404.html")
        return _whole_file(page, 404) if found else PlainTextResponse("Not found", 404)

    def lookup_path(self, path: str) -> tuple[str, os.stat_result | None]:
        real, found = super().lookup_path(path)
        if found:
            names = (*Path(path).parts, *Path(real).relative_to(self._site.resolve()).parts)
            if not any(name.startswith(".") for name in names):
                return real, found
        return "", None

    def file_response(
        self,
        full_path: str | os.PathLike[str],
        stat_result: os.stat_result,
        scope: Scope,
        status_code: int = 200,
    ) -> Response:
        usual = super().file_response(full_path, stat_result, scope, status_code)
        if usual.status_code == 304:
            return usual
        return _whole_file(full_path, status_code, {"etag": usual.headers["etag"]})


def _whole_file(
    path: str | os.PathLike[str], status: int, headers: dict[str, str] | None = None
) -> Response:
    """Starlette would send the length first and open the file later, when it may be a new one."""
    content, (kind, _) = Path(path).read_bytes(), mimetypes.guess_type(path)
    if kind == "text/html":
        # Show the link to Datasette, which the page hides on a host that has none.
        content = content.replace(b"<a hidden data-served=", b"<a href=")
    return Response(content, status, headers, kind or "application/octet-stream")
