"""The log of what staff did with the records. It never holds a member's name or number."""

from sqlite_utils import Database

from kiosk.store.database import new_id, now


def log(db: Database, actor: str, action: str) -> None:
    db.execute("insert into audit values (?, ?, ?, ?)", [new_id(), now(), actor, action])


def entries(db: Database, limit: int = -1, skip: int = 0) -> list[tuple[str, str, str]]:
    """When, who and what, newest first."""
    return db.execute(
        "select done, actor, action from audit order by done desc limit ? offset ?", [limit, skip]
    ).fetchall()
