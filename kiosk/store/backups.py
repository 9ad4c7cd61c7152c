"""Makes checked backups, and lets old ones expire."""

import contextlib
import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Self

from sqlite_utils import Database

from kiosk.errors import KioskError
from kiosk.store import copies, files
from kiosk.store.database import file_of, now
from kiosk.store.settings import Settings, read_settings, store_filled_folders, store_settings
from kiosk.system.typed_text import whole_number

_MOST_DAYS = 3650
_LONGEST_PATH = 1000
# A little under a day, so that a kiosk that is switched on each morning backs up each morning.
_BACKUP_EVERY = timedelta(hours=22)
_UNPLUGGED = "its disk seems unplugged; if this is a fresh one, `backup --forget` the folder"


@dataclass(frozen=True)
class BackupPlan:
    """Where backups go, and how long each is kept."""

    folder: Path
    keep_days: int

    @classmethod
    def typed(cls, settings: Settings, folder: str | None = None, keep_days: str | None = None) -> Self:
        """Build a plan from typed text. A part that is not given keeps its present setting."""
        text = str(settings.backup_folder) if folder is None else folder.strip()
        if not (text.startswith("/") and text.isprintable() and len(text) <= _LONGEST_PATH):
            raise KioskError("Give the backup folder's whole path, such as /media/backups.")
        days = settings.keep_days if keep_days is None else whole_number(keep_days, 1, _MOST_DAYS, "The days to keep")
        return cls(Path(text), days)

    def warning(self, settings: Settings) -> str | None:
        """A warning to confirm first, if this plan would delete backups that the present one keeps."""
        count = len(set(_expired(settings, self.keep_days)) - set(_expired(settings, settings.keep_days)))
        backups = f"{count} older backup{'s' * (count > 1)}"
        return (
            f"Keeping {self.keep_days} day{'s' * (self.keep_days > 1)} deletes {backups} for good." if count else None
        )


class Backups:
    def __init__(self, db: Database) -> None:
        self._db = db

    def make(self, plan: BackupPlan | None = None) -> Path:
        """Make and check a backup, and only then let old ones expire. A new `plan` is kept only if that works."""
        with copies.one_at_a_time(file_of(self._db)):
            before = read_settings(self._db)
            present = BackupPlan(before.backup_folder, before.keep_days)
            plan, unplugged = plan or present, copies.unplugged(before)
            path = files.new_backup_path(plan.folder, before.kiosk_id)
            try:
                if plan.folder in unplugged:
                    raise KioskError(_UNPLUGGED)
                plan.folder.mkdir(mode=0o700, exist_ok=True)
                _store_plan(self._db, plan)  # first, so that the backup knows where it lies
                copies.write_copy(self._db, path)
            except (OSError, sqlite3.Error, KioskError) as error:
                trouble = _failure_message(plan.folder, getattr(error, "strerror", None) or error)
                with contextlib.suppress(sqlite3.Error):
                    _store_plan(self._db, present)
                    if plan.folder == present.folder:
                        store_settings(self._db, backup_trouble=trouble)
                raise KioskError(trouble if plan == present else f"{trouble} The settings were not changed.") from error
            settings = read_settings(self._db)
            _remove_expired(settings, plan.keep_days)
            filled = (each for each in settings.folders if files.backups_in([each], settings.kiosk_ids))
            store_filled_folders(self._db, [*unplugged, *filled])
            store_settings(self._db, last_backup=now(), backup_trouble="")
            copies.note_backups(self._db)
        return path

    def make_daily(self) -> None:
        """Make the day's backup. While the chosen folder fails, one a day goes beside the database instead."""
        try:
            self.make()
        except KioskError:
            settings = read_settings(self._db)
            has_one = any(files.made_at(each).isoformat() > now(_BACKUP_EVERY) for each in self.all()[-1:])
            with copies.one_at_a_time(file_of(self._db)), contextlib.suppress(OSError, sqlite3.Error, KioskError):
                if not has_one and settings.backup_folder != settings.default_folder:
                    settings.default_folder.mkdir(mode=0o700, exist_ok=True)
                    copies.write_copy(self._db, files.new_backup_path(settings.default_folder, settings.kiosk_id))
                    _remove_expired(settings, settings.keep_days)
            raise

    def trouble(self) -> str | None:
        """What is wrong with the backups just now: an unplugged disk, or why the last one failed."""
        settings = read_settings(self._db)
        is_unplugged = settings.backup_folder in copies.unplugged(settings)
        return _failure_message(settings.backup_folder, _UNPLUGGED) if is_unplugged else settings.backup_trouble

    def is_due(self) -> bool:
        settings = read_settings(self._db)
        return bool(settings.backup_trouble) or not now(_BACKUP_EVERY) < (settings.last_backup or "") <= now()

    def settings(self) -> Settings:
        return read_settings(self._db)

    def all(self) -> list[Path]:
        """This kiosk's backups, oldest first."""
        return copies.backups(read_settings(self._db))

    def forget_folder(self, folder: Path) -> None:
        """Give up on a disk that is gone for good, so that erasures stop waiting for it."""
        store_filled_folders(self._db, (each for each in read_settings(self._db).filled_folders if each != folder))

    def update_note(self) -> None:
        copies.note_backups(self._db)


def _failure_message(folder: Path, cause: object) -> str:
    return f"{folder}: no backup can be made ({cause}). Check the disk."


def _store_plan(db: Database, plan: BackupPlan) -> None:
    """Save a plan in the settings. The default folder is stored as empty, so that it moves with the database."""
    is_default = plan.folder == read_settings(db).default_folder
    store_settings(db, backup_folder="" if is_default else str(plan.folder), keep_days=str(plan.keep_days))


def _remove_expired(settings: Settings, keep_days: int) -> None:
    for old in (*_expired(settings, keep_days), *copies.backups(settings, files.PARTIAL)):
        with contextlib.suppress(OSError):  # an earlier folder may be read-only by now
            files.remove(old)


def _expired(settings: Settings, keep_days: int) -> list[Path]:
    """The backups that are older than `keep_days`, and have backups of more than that many later days after them.

    Age alone would let one forward jump of the clock, or a long closure, expire them all.
    """
    moment, backups = datetime.now(UTC), copies.backups(settings)
    days = {moment.date(), *(files.made_at(each).date() for each in backups if files.made_at(each) <= moment)}
    first_kept = min(sorted(days)[-keep_days - 1 :][0], (moment - timedelta(days=keep_days)).date())
    return [each for each in backups if files.made_at(each).date() < first_kept]
