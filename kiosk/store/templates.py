"""Versions of each pose's template. A version never changes, and grades nobody until it is published."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass, field

from sqlite_utils import Database

from kiosk.content.starters import is_same_starter, starter_templates, starters_digest
from kiosk.errors import KioskError
from kiosk.store.database import insert, new_id, now, writing
from kiosk.store.settings import store_settings
from poses.template import Template


@dataclass
class Merged:
    """What became of a pack's poses, by slug."""

    added: list[str] = field(default_factory=list)
    published: list[str] = field(default_factory=list)
    held_back: list[str] = field(default_factory=list)  # unapproved, where an approved version is in use


class Templates:
    def __init__(self, db: Database) -> None:
        self._db = db

    def update_starters(self) -> None:
        """Store this release's starters where they are new, and publish each unless an instructor's work is in use."""
        if self.has_current_starters():
            return
        starters = starter_templates()
        with writing(self._db):
            published = self.published()
            for starter in starters:
                slug = starter.pose.slug
                earlier = [each for each in self.versions(slug) if each.shipped]
                if not (earlier and is_same_starter(earlier[-1], starter)):
                    is_own = not published[slug].shipped if slug in published else bool(self.versions(slug))
                    version = self.add(starter, shipped=True).version
                    if not is_own:
                        self.publish(slug, version)
            store_settings(self._db, starters_digest=starters_digest())

    def has_current_starters(self) -> bool:
        stored = self._db.execute("select value from settings where name = 'starters_digest'").fetchone()
        return stored == (starters_digest(),)

    def add(self, template: Template, shipped: bool = False) -> Template:
        """Store a draft. Returns it with its version."""
        slug, content = template.pose.slug, template.model_dump_json(exclude={"version", "shipped"})
        with writing(self._db):
            [(version,)] = self._db.execute(
                "select coalesce(max(version), 0) + 1 from templates where pose = ?", [slug]
            )
            row = {"pose": slug, "version": version, "created": now(), "content": content, "shipped": shipped}
            insert(self._db, "templates", id=new_id(), **row)
        return template.model_copy(update={"version": version, "shipped": shipped})

    def publish(self, slug: str, version: int | None = None, publisher: str | None = None) -> Template:
        """Publish the latest version, unless another is named. Publishing an older one goes back to it."""
        template = self.version(slug, version)
        with writing(self._db):
            [(key,)] = self._db.execute(
                "select id from templates where pose = ? and version = ?", [slug, template.version]
            )
            insert(self._db, "publications", id=new_id(), template=key, published=now(), publisher=publisher)
        return template

    def merge(self, templates: Iterable[Template], publisher: str | None) -> Merged:
        """Store another kiosk's templates, all or none, and with a `publisher` publish them.

        Its untouched starters are left out, since this kiosk has its own release's.
        """
        merged = Merged()
        with writing(self._db):
            published = self.published()
            for template in templates:
                slug, live = template.pose.slug, published.get(template.pose.slug)
                if template.shipped and live:
                    continue
                same = [each for each in self.versions(slug) if each.has_same_content(template)]
                stored = same[-1] if same else self.add(template, template.shipped)
                merged.added += [] if same else [slug]
                if publisher and live and template.starter and not live.starter:
                    merged.held_back.append(slug)
                elif publisher and not template.has_same_content(live):
                    self.publish(slug, stored.version, publisher)
                    merged.published.append(slug)
        return merged

    def published(self) -> dict[str, Template]:
        """The versions in use by slug, in the order that the poses were first stored."""
        rows = self._db.execute(
            """select pose, version, shipped, content, max(publications.rowid) from publications
            join templates on templates.id = template group by pose
            order by (select min(rowid) from templates as first where first.pose = templates.pose)"""
        )
        return {pose: _template(*row) for pose, *row, _ in rows}

    def latest(self) -> dict[str, Template]:
        """The version of each pose that edits start from. A starter from an update never hides an instructor's work."""
        rows = self._db.execute(
            """select pose, max(version), shipped, content from templates
            left join (select pose, max(version) as own from templates where not shipped group by pose) using (pose)
            where own is null or version = own or exists (
                select 1 from publications join templates as chosen on chosen.id = template
                where chosen.pose = templates.pose and chosen.version > own and publisher is not null)
            group by pose"""
        )
        return {pose: _template(*row) for pose, *row in rows}

    def newer_starters(self) -> dict[str, int]:
        """By slug, the version of a starter that came after an instructor's work."""
        latest = self.latest()
        rows = self._db.execute("select pose, max(version) from templates where shipped group by pose")
        return {pose: version for pose, version in rows if version > latest[pose].version}

    def versions(self, slug: str) -> list[Template]:
        rows = self._db.execute(
            "select version, shipped, content from templates where pose = ? order by version", [slug]
        )
        return [_template(*row) for row in rows]

    def version(self, slug: str, version: int | None = None) -> Template:
        """One version of a pose: the latest, unless another is named."""
        versions = self.require(slug)
        if version is not None and not 1 <= version <= len(versions):
            raise KioskError(f"{slug} has no version {version}. Its versions are 1 to {len(versions)}.")
        return self.latest()[slug] if version is None else versions[version - 1]

    def publications(self, slug: str) -> list[tuple[int, str, str | None]]:
        """A pose's publications as (version, time, publisher), oldest first."""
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
def _template(version: int, shipped: int, content: str) -> Template:
    return Template.model_validate_json(content).model_copy(update={"version": version, "shipped": bool(shipped)})
