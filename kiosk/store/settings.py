"""The studio's choices, kept in its database."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sqlite_utils import Database

from kiosk.store import files
from kiosk.store.database import file_of, writing

_DEFAULT_KEEP_DAYS = 30


@dataclass(frozen=True)
class Settings:
    kiosk_id: str  # in the names of its backups, so that kiosks can share a folder
    backup_folder: Path
    keep_days: int
    default_folder: Path
    filled_folders: tuple[Path, ...]  # those that held its backups when they were last seen
    last_backup: str | None
    backup_trouble: str | None
    former_ids: tuple[str, ...]  # of databases that a restore replaced, whose backups are still this kiosk's

    @property
    def kiosk_ids(self) -> list[str]:
        """Every id that this kiosk's backups may bear."""
        return list(dict.fromkeys([self.kiosk_id, *self.former_ids]))

    @property
    def folders(self) -> list[Path]:
        """Every folder that may hold this kiosk's backups."""
        return list(dict.fromkeys([self.backup_folder, self.default_folder, *self.filled_folders]))


def read_settings(db: Database) -> Settings:
    values: dict[str, str] = dict(db.execute("select name, value from settings").fetchall())
    default = files.default_folder(file_of(db))
    return Settings(
        values["kiosk_id"],
        Path(values.get("backup_folder") or default),
        int(values.get("keep_days", _DEFAULT_KEEP_DAYS)),
        default,
        tuple(map(Path, json.loads(values.get("filled_folders", "[]")))),
        values.get("last_backup"),
        values.get("backup_trouble") or None,
        tuple(values.get("former_ids", "").split()),
    )


def store_settings(db: Database, **values: str) -> None:
    with writing(db):
        db.conn.executemany("insert or replace into settings (name, value) values (?, ?)", values.items())


def store_filled_folders(db: Database, folders: Iterable[Path]) -> None:
    store_settings(db, filled_folders=json.dumps(list(dict.fromkeys(map(str, folders)))))
