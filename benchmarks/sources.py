"""Load a source as a build would, with no settings."""

from pathlib import Path

from generator.data.dataset import Dataset
from generator.data.load import load_dataset
from generator.data.options import ReadOptions
from generator.data.sources import locate
from generator.progress import SILENT


def load(source: str | Path, metadata: Path | None = None) -> Dataset:
    return load_dataset(locate(str(source), SILENT), metadata, ReadOptions(), SILENT)
