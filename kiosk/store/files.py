"""Names, finds and removes a database's files: its backups, and the copies that `restore` set aside."""

import contextlib
import glob
import logging
import sqlite3
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from pydantic import BaseModel
from sqlite_utils import Database

from kiosk.system.atomic_write import atomic_write

PARTIAL = "*.partial*"  # after a copy's name, matches what a writer that was killed has left
SIDE_FILES = ("-wal", "-shm", "-journal")
_TIME_IN_NAME = "%Y%m%dT%H%M%S.%fZ"
_TIME_PATTERN = "########T######.######Z".replace("#", "[0-9]")


class BackupNote(BaseModel):
    """What must be known of the backups when the database itself is lost. It lies beside it, in a hidden file."""

    kiosk_ids: list[str] = []
    folders: list[Path] = []  # the one in use comes first
    erasures: list[tuple[str, str, str, str, str]] = []  # since an unplugged disk's backups would not know them
    consenting: list[str] | None = None  # members' ids, since consent may be withdrawn after the last backup

    @classmethod
    def beside(cls, database: Path) -> Self:
        try:
            return cls.model_validate_json(_note_path(database).read_bytes())
        except (OSError, ValueError):
            return cls()

    def save_beside(self, database: Path) -> None:
        try:
            with atomic_write(_note_path(database), mode=0o600) as file:
                file.write(self.model_dump_json().encode())
        except OSError as error:  # a full disk must not stop an erasure
            logging.getLogger(__name__).warning(f"{_note_path(database)} could not be written ({error.strerror}).")


def default_folder(database: Path) -> Path:
    return database.parent / "backups"


def new_backup_path(folder: Path, kiosk_id: str) -> Path:
    return folder / f"yoga-kiosk-{kiosk_id}-{datetime.now(UTC):{_TIME_IN_NAME}}.db"


def new_aside_path(database: Path) -> Path:
    return Path(f"{database}.replaced-{datetime.now(UTC):{_TIME_IN_NAME}}.db")


def made_at(copy: Path) -> datetime:
    return datetime.strptime(copy.name.rpartition("-")[2].partition(".db")[0], _TIME_IN_NAME).replace(tzinfo=UTC)


def oldest_first(copies: Iterable[Path]) -> list[Path]:
    """Sort copies by age. One dated in the future was made under a wrong clock, so it counts as the oldest."""
    now = datetime.now(UTC)
    return sorted({path.resolve() for path in copies}, key=lambda path: (made_at(path) <= now, made_at(path)))


def backups_in(folders: Iterable[Path], kiosk_ids: Iterable[str], suffix: str = "") -> list[Path]:
    patterns = [f"yoga-kiosk-{each}-{_TIME_PATTERN}.db{suffix}" for each in kiosk_ids]
    return oldest_first(path for folder in folders for pattern in patterns for path in folder.glob(pattern))


def set_aside(database: Path, suffix: str = "") -> list[Path]:
    return oldest_first(database.parent.glob(f"{glob.escape(database.name)}.replaced-{_TIME_PATTERN}.db{suffix}"))


def backups_beside(database: Path) -> list[Path]:
    """The backups in the default folder, whatever their kiosk id, except those of a neighbouring database."""
    found = backups_in([default_folder(database)], ["*"])
    others = set(database.parent.glob(f"*{glob.escape(database.suffix)}")) - {database} if found else ()
    claimed = [each for other in others if ".replaced-" not in other.name for each in _kiosk_ids_in(other)]
    return oldest_first(set(found) - set(backups_in([default_folder(database)], claimed)))


def backups_found_without(database: Path) -> list[Path]:
    """The backups that can be found without opening the database, oldest first."""
    note = BackupNote.beside(database)
    return oldest_first([*backups_in(note.folders, note.kiosk_ids), *backups_beside(database)])


def remove(copy: Path) -> None:
    for suffix in ("", *SIDE_FILES):
        Path(f"{copy}{suffix}").unlink(missing_ok=True)


@contextlib.contextmanager
def open_read_only(path: Path, main_file_only: bool = False) -> Iterator[Database]:
    """Open a database and leave it exactly as it is. On a full disk, only its main file can be read."""
    immutable = int(main_file_only or not Path(f"{path}-wal").exists())
    uri = f"{path.resolve().as_uri()}?mode=ro&immutable={immutable}"
    with contextlib.closing(sqlite3.connect(uri, uri=True)) as connection:
        yield Database(connection)


def _kiosk_ids_in(database: Path) -> list[str]:
    with contextlib.suppress(sqlite3.Error), open_read_only(database) as db:
        rows = db.execute("select value from settings where name in ('kiosk_id', 'former_ids')")
        return [each for (value,) in rows for each in value.split()]
    return []


def _note_path(database: Path) -> Path:
    return database.with_name(f".{database.name}.backups")
