"""The log of what staff did with the records. It never holds a member's name or number."""

from sqlite_utils import Database

from kiosk.store.database import insert, new_id, now


class AuditLog:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, actor: str, action: str) -> None:
        insert(self._db, "audit", id=new_id(), done=now(), actor=actor, action=action)

    def entries(self, limit: int = -1, skip: int = 0) -> list[tuple[str, str, str]]:
        """The entries as (time, actor, action), newest first."""
        return self._db.execute(
            "select done, actor, action from audit order by done desc limit ? offset ?", [limit, skip]
        ).fetchall()
