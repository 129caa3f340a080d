"""Read the package's `.sql` files. A name is a path within the package, without its suffix."""

import re
from importlib.resources import files


def sql(name: str) -> str:
    return files("generator").joinpath(f"{name}.sql").read_text(encoding="utf-8")


def statements(name: str) -> dict[str, str]:
    """Those of a file that has several, each under a line `-- name: ...`."""
    _, *parts = re.split(r"^-- name: (.+)$", sql(name), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))
