"""The pages' SQL, which is kept in `sql/`, each statement under a `-- name:` line."""

import re
from importlib.resources import files


def queries(stem: str) -> dict[str, str]:
    text = (files("generator.pages") / "sql" / f"{stem}.sql").read_text("utf-8")
    _, *parts = re.split(r"^-- name: (\w+)$", text, flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))
