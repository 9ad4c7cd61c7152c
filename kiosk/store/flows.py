"""The studio's flows: those that ship, in the studio's order and with its changes, and its own."""

from collections.abc import Sequence

from sqlite_utils import Database

from kiosk.content import assets
from kiosk.store.database import new_id, writing
from poses.classes.flows import Flow


class Flows:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> dict[str, Flow]:
        """Every flow by slug, in the studio's order. A row with no content only places a flow that ships."""
        shipped = assets.flows()
        rows = self._db.execute("select slug, content from flows order by position")
        ours = {slug: Flow.model_validate_json(text) if text else shipped.get(slug) for slug, text in rows}
        return {slug: flow for slug, flow in ours.items() if flow} | {
            slug: flow for slug, flow in shipped.items() if slug not in ours
        }

    def hidden(self) -> set[str]:
        return {slug for (slug,) in self._db.execute("select slug from flows where hidden")}

    def save(self, flow: Flow) -> None:
        with writing(self._db):
            self.reorder(list(dict.fromkeys([*self.all(), flow.slug])))
            self._db.execute("update flows set content = ? where slug = ?", [flow.model_dump_json(), flow.slug])

    def delete(self, slug: str) -> None:
        """Delete a flow. One that ships goes back to how it came."""
        self._db.execute("delete from flows where slug = ?", [slug])

    def set_hidden(self, slug: str, hidden: bool) -> None:
        with writing(self._db):
            self.reorder(list(self.all()))
            self._db.execute("update flows set hidden = ? where slug = ?", [hidden, slug])

    def reorder(self, slugs: Sequence[str]) -> None:
        with writing(self._db):
            for position, slug in enumerate(slugs):
                self._db.execute(
                    """insert into flows (id, slug, position, hidden) values (?, ?, ?, 0)
                    on conflict (slug) do update set position = excluded.position""",
                    [new_id(), slug, position],
                )
