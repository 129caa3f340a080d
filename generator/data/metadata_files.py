"""The files of Kaggle's The Movies Dataset, in a folder or a zip. It loads no pandas."""

from pathlib import Path
from typing import NamedTuple

from generator.data.files import DataFile, digest_of, files_in, is_bundle
from generator.data.layout import only
from generator.errors import NightreelError

_NAMES = ("movies_metadata.csv", "credits.csv", "keywords.csv")


class MetadataFiles(NamedTuple):
    movies: DataFile | None
    credits: DataFile | None
    keywords: DataFile | None
    links: DataFile | None


def metadata_files(path: Path) -> MetadataFiles:
    """Those of the first folder that has any."""
    if not path.exists():
        raise NightreelError(f"There is no folder or zip {path}. Check the path of the metadata.")
    every = files_in(path) if is_bundle(path) else [DataFile(path)]
    for folder in dict.fromkeys(file.folder for file in every):
        files = [file for file in every if file.folder == folder]
        movies, credits, keywords = (only(files, name) for name in _NAMES)
        if movies or credits or keywords:
            return MetadataFiles(movies, credits, keywords, only(files, "links.csv"))
    raise NightreelError(
        f"{path} has none of {', '.join(_NAMES)}. "
        "Give --metadata the folder or zip of Kaggle's The Movies Dataset."
    )


def metadata_digest(path: Path) -> str:
    return digest_of(metadata_files(path))
