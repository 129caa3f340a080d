"""Where everything lies within the folder that `--out` names."""

SITE = "site"
DB = "db"
HOME_PAGE = f"{SITE}/index.html"
DATABASE = f"{DB}/nightreel.db"
MANIFEST = f"{DB}/manifest.json"
STATE = ".nightreel"
SETTINGS = "nightreel.toml"
# SQLite would apply what these hold of the old database to the new one.
JOURNALS = [f"{DATABASE}-{suffix}" for suffix in ("journal", "wal", "shm")]
