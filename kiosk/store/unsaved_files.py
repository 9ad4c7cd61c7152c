"""Files that hold practice which the database could not take, until it can.

Each `HistoryEntry` has a hidden file, beside the database or else in a backup folder, which may be on another disk.
"""

import contextlib
import glob
import os
from collections.abc import Collection
from pathlib import Path

from kiosk.store.files import BackupNote
from kiosk.store.history import HistoryEntry


class UnsavedFiles:
    def __init__(self, database: Path) -> None:
        self._database = database

    def write(self, entry: HistoryEntry) -> bool:
        """Write an entry wherever there is room, and return whether there was any.

        A full disk usually still takes an empty file, which is left as evidence of the loss.
        """
        for stem in self._stems():
            path = Path(f"{stem}{entry.id}")
            with contextlib.suppress(OSError):
                path.touch(mode=0o600)
                with path.open("wb") as file:
                    file.write(entry.model_dump_json().encode())
                    file.flush()
                    os.fsync(file.fileno())
                return True
        return False

    def read(self) -> dict[str, HistoryEntry | None]:
        """The entries by id, oldest first. One that was never written whole is None."""
        entries: dict[str, HistoryEntry | None] = {}
        for entry_id, path in sorted(self._found()):
            try:
                entries[entry_id] = HistoryEntry.model_validate_json(path.read_bytes())
            except ValueError:
                entries.setdefault(entry_id, None)
            except OSError:  # it stays for the next start
                continue
        return entries

    def remove(self, entry_id: str) -> None:
        for stem in self._stems():
            with contextlib.suppress(OSError):
                Path(f"{stem}{entry_id}").unlink()

    def erase(self, member_ids: Collection[str]) -> None:
        """Delete every file, whole or not, that names one of these members. It may raise `OSError`."""
        for _, path in self._found():
            with contextlib.suppress(FileNotFoundError):
                content = path.read_bytes()
                if any(member_id.encode() in content for member_id in member_ids):
                    path.unlink()

    def _found(self) -> list[tuple[str, Path]]:
        found = []
        for stem in self._stems():
            with contextlib.suppress(OSError):
                paths = stem.parent.glob(f"{glob.escape(stem.name)}*")
                found += [(path.name.removeprefix(stem.name), path) for path in paths]
        return found

    def _stems(self) -> list[Path]:
        """How a file's path begins in each place. Kiosks may share a backup folder, so there it has the kiosk's id."""
        note = BackupNote.beside(self._database)
        elsewhere = (folder / f".yoga-kiosk-{each}.unsaved-" for folder in note.folders for each in note.kiosk_ids)
        return [self._database.with_name(f".{self._database.name}.unsaved-"), *elsewhere]
