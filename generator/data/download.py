"""Fetch a release from GroupLens once, check it against its hash, and keep it."""

import os
from pathlib import Path

import pooch

from generator.data.releases import Release
from generator.errors import NightreelError
from generator.progress import Progress

GROUPLENS = "https://files.grouplens.org/datasets/movielens"
PATIENCE = 5  # seconds that the server may take to connect, or stay silent


class DownloadError(NightreelError):
    def __init__(self, url: str, cause: str) -> None:
        self.cause = f"Could not download {url}: {cause}."
        archive = url.rpartition("/")[2]
        super().__init__(f"{self.cause} Fetch it another way and pass it: --data {archive}")


def fetch(release: Release, progress: Progress) -> Path:
    """The release's zip. pooch moves a download into the cache only once its hash is right."""
    url = f"{(os.environ.get('NIGHTREEL_MIRROR') or GROUPLENS).rstrip('/')}/{release.archive}"
    cache = Path(os.environ.get("NIGHTREEL_CACHE") or pooch.os_cache("nightreel"))
    if not (cache / release.archive).exists():
        progress.say(f"Downloading {url}")
    pooch.get_logger().disabled = True
    downloader = pooch.HTTPDownloader(timeout=PATIENCE, chunk_size=2**16)
    try:
        return Path(
            pooch.retrieve(url, release.archive_hash, release.archive, cache, downloader=downloader)
        )
    except (OSError, ValueError) as error:
        raise DownloadError(url, _cause(error)) from error


def _cause(error: OSError | ValueError) -> str:
    if not isinstance(error, OSError):
        return "what came is not that file, by its hash"
    # requests wraps the cause several times over; the innermost is the one that people can read.
    innermost: BaseException = error
    while innermost.__context__:
        innermost = innermost.__context__
    return str(innermost)
