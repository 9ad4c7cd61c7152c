"""Versions of each pose's template. A version never changes, and grades nobody until it is published."""

import functools
from collections.abc import Iterable

from sqlite_utils import Database

from kiosk.content import catalogue
from kiosk.errors import KioskError
from kiosk.store.database import new_id, now, writing
from poses.template import Template


class Templates:
    def __init__(self, db: Database) -> None:
        """A catalogue pose that the database lacks gets its starter template, published."""
        self._db = db
        stored = {pose for (pose,) in db.execute("select distinct pose from templates")}
        if missing := [slug for slug in catalogue() if slug not in stored]:
            from kiosk.starters import starter_template

            starters = [starter_template(slug) for slug in missing]
            with writing(db):
                for starter in starters:
                    if not self.versions(starter.pose.slug):  # another program may be seeding it too
                        self.publish(starter.pose.slug, self.add(starter).version)

    def add(self, template: Template) -> Template:
        """Store a draft. Returns it with its version."""
        with writing(self._db):
            [(version,)] = self._db.execute(
                "select coalesce(max(version), 0) + 1 from templates where pose = ?", [template.pose.slug]
            )
            content = template.model_dump_json(exclude={"version"})
            self._db.execute(
                "insert into templates values (?, ?, ?, ?, ?)", [new_id(), template.pose.slug, version, now(), content]
            )
        return template.model_copy(update={"version": version})

    def publish(self, slug: str, version: int | None = None, publisher: str | None = None) -> Template:
        """The newest version, unless another is named. Publishing an older one goes back to it."""
        template = self.version(slug, version)
        with writing(self._db):
            self._db.execute(
                "insert into publications select ?, id, ?, ? from templates where pose = ? and version = ?",
                [new_id(), now(), publisher, slug, template.version],
            )
        return template

    def merge(self, templates: Iterable[Template], publisher: str | None) -> int:
        """Store those that no version here equals, all or none, and with a `publisher` publish them.

        Returns how many were stored.
        """
        added = 0
        with writing(self._db):
            for template in templates:
                slug = template.pose.slug
                same = [each for each in self.versions(slug) if each.says_the_same_as(template)]
                stored = same[0] if same else self.add(template)
                added += not same
                if publisher:
                    self.publish(slug, stored.version, publisher)
        return added

    def published(self) -> dict[str, Template]:
        """By slug, in the order that the poses were first stored."""
        rows = self._db.execute(
            """select pose, version, content, max(publications.rowid) from publications
            join templates on templates.id = template group by pose
            order by (select min(rowid) from templates as first where first.pose = templates.pose)"""
        )
        return {pose: _template(version, content) for pose, version, content, _ in rows}

    def newest(self) -> dict[str, Template]:
        rows = self._db.execute("select pose, max(version), content from templates group by pose")
        return {pose: _template(version, content) for pose, version, content in rows}

    def versions(self, slug: str) -> list[Template]:
        return [
            _template(*row)
            for row in self._db.execute(
                "select version, content from templates where pose = ? order by version", [slug]
            )
        ]

    def version(self, slug: str, version: int | None) -> Template:
        """The newest, unless another is named."""
        versions = self.require(slug)
        if version is not None and not 1 <= version <= len(versions):
            raise KioskError(f"{slug} has no version {version}. Its versions are 1 to {len(versions)}.")
        return versions[-1 if version is None else version - 1]

    def publications(self, slug: str) -> list[tuple[int, str, str | None]]:
        """Version, time and publisher, oldest first."""
        return self._db.execute(
            """select version, published, publisher from publications join templates on templates.id = template
            where pose = ? order by publications.rowid""",
            [slug],
        ).fetchall()

    def require(self, slug: str) -> list[Template]:
        if versions := self.versions(slug):
            return versions
        raise KioskError(f"There is no pose called {slug!r}. `yoga-kiosk poses list` shows them all.")


@functools.lru_cache(maxsize=1024)
def _template(version: int, content: str) -> Template:
    return Template.model_validate_json(content).model_copy(update={"version": version})
