"""A static host, and a browser page that fails its test on any error or outside request."""

import re
import sqlite3
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from tests.pages.sites import save, site_of
from tests.pages.visitors import Visitor, cinema


class StaticHost(SimpleHTTPRequestHandler):
    """Serves a folder under the server's `prefix`, and its 404.html for anything else."""

    def translate_path(self, path):
        if not path.startswith(self.server.prefix):
            return ""
        return super().translate_path(path.removeprefix(self.server.prefix))

    def send_error(self, code, message=None, explain=None):
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(Path(self.directory, "404.html").read_bytes())

    def handle(self):
        with suppress(ConnectionError):  # the browser has moved on
            super().handle()

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64  # a page asks for more scripts at once than the default of five


@contextmanager
def hosted(folder, prefix):
    with Server(("127.0.0.1", 0), partial(StaticHost, directory=folder)) as server:
        server.prefix = prefix
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}{prefix}"
        server.shutdown()


@pytest.fixture
def host():
    """`host(folder, "/films/")` is the address of that folder; with no prefix, on the disk."""
    with ExitStack() as servers:
        yield (
            lambda folder, prefix=None: (
                servers.enter_context(hosted(folder, prefix)) if prefix else f"{folder.as_uri()}/"
            )
        )


@pytest.fixture
def page(browser, host):
    """It asks for `host` so as to close first, while what it is still loading can be served."""
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    with browser.new_context() as context:
        context.route(re.compile(r"^(?!file:|http://127\.0\.0\.1:)"), refuse)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        yield page
    assert not faults


@pytest.fixture
def sample_url(sample_build):
    return f"{(sample_build / 'site').as_uri()}/"


@pytest.fixture
def sample_db(sample_build):
    address = f"{(sample_build / 'db' / 'nightreel.db').as_uri()}?mode=ro"
    with closing(sqlite3.connect(address, uri=True)) as db:
        yield db


@pytest.fixture(scope="session")
def cinema_site(tmp_path_factory):
    """The folder of a small site with the films that the sample exports name."""
    return save(site_of(cinema()), tmp_path_factory.mktemp("cinema"))


@pytest.fixture
def visitor(page, host, cinema_site):
    return Visitor(page, host(cinema_site))
