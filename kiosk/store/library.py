"""What the kiosk offers just now: the published poses and the flows."""

import contextlib
import sqlite3
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from sqlite_utils import Database

from kiosk.content import assets
from kiosk.content.starters import starter_templates
from kiosk.errors import KioskError
from kiosk.store import files
from kiosk.store.database import DatabaseTrouble, open_database
from kiosk.store.flows import Flows
from kiosk.store.studio import Studio, read_studio
from kiosk.store.templates import Templates
from poses.classes.flows import Flow
from poses.sequence import SequenceTemplate
from poses.template import Pose, Template

_LOCK_WAIT_S = 2.0


@dataclass(frozen=True)
class Library:
    templates: dict[str, Template]
    flows: dict[str, Flow]
    hidden_flows: frozenset[str] = frozenset()
    sequences: dict[str, SequenceTemplate] = field(default_factory=assets.sequences)
    studio: Studio = field(default_factory=Studio)

    @classmethod
    def shipped(cls) -> Self:
        return cls({template.pose.slug: template for template in starter_templates()}, assets.flows())

    @classmethod
    def read(cls, db: Database) -> Self:
        """Bring the starters up to date, and read the library."""
        Templates(db).update_starters()
        return cls._as_stored(db)

    @classmethod
    def read_or_salvage(cls, database: Path) -> tuple[Self, DatabaseTrouble | None]:
        """Read the library, and return it with the database's trouble, if any.

        On trouble it comes from the file read-only, a backup or what ships, so that guests can still practise.
        """
        try:
            with open_database(database, _LOCK_WAIT_S) as db:
                return cls.read(db), None
        except DatabaseTrouble as trouble:
            for path in (database, *reversed(files.backups_found_without(database))):
                with contextlib.suppress(sqlite3.Error), files.open_read_only(path, main_file_only=True) as db:
                    stored = cls._as_stored(db)
                    return stored if Templates(db).has_current_starters() else stored._with_new_starters(), trouble
            return cls.shipped(), trouble

    @cached_property
    def poses(self) -> dict[str, Pose]:
        return {slug: template.pose for slug, template in self.templates.items()}

    @property
    def offered_flows(self) -> list[Flow]:
        return [flow for flow in self.flows.values() if flow.steps and flow.slug not in self.hidden_flows]

    def flow_called(self, name: str) -> Flow:
        """Find a flow by its slug or its name."""
        wanted = name.strip().casefold()
        named = (each for each in self.flows.values() if each.name.casefold() == wanted)
        if (flow := self.flows.get(wanted) or next(named, None)) is None:
            raise KioskError(f"There is no flow called {name!r}. The flows are {', '.join(self.flows)}.")
        return flow

    @classmethod
    def _as_stored(cls, db: Database) -> Self:
        return cls(Templates(db).published(), Flows(db).all(), frozenset(Flows(db).hidden()), studio=read_studio(db))

    def _with_new_starters(self) -> Self:
        own = {slug: template for slug, template in self.templates.items() if not template.shipped}
        return replace(self, templates=self.shipped().templates | own)
