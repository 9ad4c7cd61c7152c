"""What the kiosk offers just now: the published poses and the flows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from sqlite_utils import Database

from kiosk.store.flows import Flows
from kiosk.store.templates import Templates
from poses.flows import Flow
from poses.template import Pose, Template


@dataclass(frozen=True)
class Library:
    templates: dict[str, Template]
    flows: dict[str, Flow]

    @classmethod
    def read(cls, db: Database) -> Self:
        return cls(Templates(db).published(), Flows(db).offered())

    @cached_property
    def poses(self) -> dict[str, Pose]:
        return {slug: template.pose for slug, template in self.templates.items()}
