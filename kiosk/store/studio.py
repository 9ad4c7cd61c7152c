"""How the studio dresses the kiosk: its name, logo, colour and music."""

import base64
from dataclasses import dataclass
from pathlib import Path

from sqlite_utils import Database

from kiosk.store.settings import store_settings
from kiosk.system.colours import Rgb, legible_on_dark, parse_colour

LONGEST_STUDIO_NAME = 40


@dataclass(frozen=True)
class Studio:
    name: str = ""
    logo: bytes | None = None  # a PNG
    chosen_colour: str = ""  # as #rrggbb, or empty for the kiosk's own
    music_folder: Path | None = None
    music_percent: int = 50

    @property
    def colour(self) -> Rgb | None:
        """The chosen colour, lightened as far as it must be to read on the dark screen."""
        return legible_on_dark(parse_colour(self.chosen_colour)) if self.chosen_colour else None


def read_studio(db: Database) -> Studio:
    values: dict[str, str] = dict(db.execute("select name, value from settings where name like 'studio%'").fetchall())
    return Studio(
        values.get("studio_name", ""),
        base64.b64decode(values.get("studio_logo", "")) or None,
        values.get("studio_colour", ""),
        Path(folder) if (folder := values.get("studio_music_folder")) else None,
        int(values.get("studio_music_percent", Studio.music_percent)),
    )


def store_studio(db: Database, studio: Studio) -> None:
    store_settings(
        db,
        studio_name=studio.name,
        studio_logo=base64.b64encode(studio.logo or b"").decode(),
        studio_colour=studio.chosen_colour,
        studio_music_folder=str(studio.music_folder or ""),
        studio_music_percent=str(studio.music_percent),
    )
