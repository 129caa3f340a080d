"""What a build was made from and with. Importing it loads no numerical library."""

import json
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class BuildRecord:
    """The one row of the table `build`; `schema.sql` describes each column."""

    version: str
    built_at: str
    fingerprint: str
    source: str
    metadata: str | None
    stand_in: bool
    private: bool
    model: str
    title: str
    base_url: str | None
    datasette_url: str | None
    settings: str

    def setting(self, key: str) -> Any:
        return json.loads(self.settings).get(key)
