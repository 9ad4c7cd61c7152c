"""The studio's choices, kept in its database."""

import json
from dataclasses import dataclass
from pathlib import Path

from sqlite_utils import Database

from kiosk.errors import KioskError
from kiosk.store.database import file_of, writing

KEEP_DAYS = (1, 3650)
_DEFAULT_KEEP_DAYS = 30
_LONGEST_PATH = 1000


@dataclass(frozen=True)
class Settings:
    kiosk_id: str  # in the names of its backups, so that kiosks can share a folder
    backup_folder: Path
    keep_days: int
    used_folders: tuple[Path, ...]  # every folder that may hold its backups
    last_backup: str | None
    backup_trouble: str | None


def read_settings(db: Database) -> Settings:
    values: dict[str, str] = dict(db.execute("select name, value from settings").fetchall())
    default = file_of(db).parent / "backups"
    folder = Path(values.get("backup_folder") or default)
    used = dict.fromkeys([folder, default, *map(Path, json.loads(values.get("used_folders", "[]")))])
    keep_days = int(values.get("keep_days", _DEFAULT_KEEP_DAYS))
    return Settings(
        values["kiosk_id"],
        folder,
        keep_days,
        tuple(used),
        values.get("last_backup"),
        values.get("backup_trouble") or None,
    )


def store_settings(db: Database, **values: str) -> None:
    with writing(db):
        db.conn.executemany("insert or replace into settings values (?, ?)", values.items())


def remember_folders(db: Database, *folders: Path) -> None:
    with writing(db):
        [(text,)] = db.execute("select coalesce((select value from settings where name = 'used_folders'), '[]')")
        store_settings(db, used_folders=json.dumps(list(dict.fromkeys([*json.loads(text), *map(str, folders)]))))


def choose_backups(db: Database, folder: str | None, keep_days: str | None) -> None:
    """As someone typed them. Both are taken, or neither."""
    changes = {}
    if keep_days is not None:
        days = keep_days.strip()
        if not (days.isascii() and days.isdigit() and len(days) < 9 and KEEP_DAYS[0] <= int(days) <= KEEP_DAYS[1]):
            raise KioskError("Backups are kept for a whole number of days, from {} to {}.".format(*KEEP_DAYS))
        changes["keep_days"] = days
    if folder is not None:
        text = folder.strip()
        if not (text.startswith("/") and text.isprintable() and len(text) <= _LONGEST_PATH):
            raise KioskError("Give the backup folder's whole path, such as /media/backups.")
        try:
            if Path(text) != read_settings(db).backup_folder:
                Path(text).mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise KioskError(f"{text}: this cannot be the backup folder ({error.strerror}). Choose another.") from error
        changes["backup_folder"] = str(Path(text))
    store_settings(db, **changes)
