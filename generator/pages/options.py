"""What the owner may choose about the site. Importing it loads no library."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class SiteOptions:
    templates: Path | None = None  # a folder whose files take the place of ours
    user_pages: bool = True
    film_page_min_ratings: int = 0  # a film with fewer ratings is listed, but has no page
