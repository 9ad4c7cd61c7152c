"""The studio's choices, kept in its database."""

import json
from collections.abc import Iterable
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
    default_folder: Path
    filled_folders: tuple[Path, ...]  # those that held its backups when they were last seen
    last_backup: str | None
    backup_trouble: str | None
    former_ids: tuple[str, ...]  # of databases that a restore replaced, whose backups are still this kiosk's

    @property
    def folders(self) -> list[Path]:
        """Every one that may hold its backups."""
        return list(dict.fromkeys([self.backup_folder, self.default_folder, *self.filled_folders]))


def read_settings(db: Database) -> Settings:
    values: dict[str, str] = dict(db.execute("select name, value from settings").fetchall())
    default = file_of(db).parent / "backups"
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
        db.conn.executemany("insert or replace into settings values (?, ?)", values.items())


def store_filled_folders(db: Database, folders: Iterable[Path]) -> None:
    store_settings(db, filled_folders=json.dumps(list(dict.fromkeys(map(str, folders)))))


def forget_folder(db: Database, folder: Path) -> None:
    """For a disk that is gone for good, so that erasures stop waiting for it."""
    store_filled_folders(db, (each for each in read_settings(db).filled_folders if each != folder))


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
