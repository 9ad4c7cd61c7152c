"""Passwords and PINs: stored as hashes, and tried only a few times."""

import hashlib
import random
import re
from datetime import timedelta

from sqlite_utils import Database

from kiosk.errors import KioskError
from kiosk.store.database import insert, new_id, now, writing

TRIES = 5
LOCKED_MINUTES = 15
PIN_DIGITS = (4, 8)


def hashed(secret: str) -> str:
    from werkzeug.security import generate_password_hash

    return generate_password_hash(secret)


def hashed_pin(pin: str) -> str:
    if not re.fullmatch("[0-9]{{{},{}}}".format(*PIN_DIGITS), pin):
        raise KioskError("A PIN is {} to {} digits.".format(*PIN_DIGITS))
    return hashed(pin)


def new_start_code() -> str:
    return f"{random.SystemRandom().randrange(10**6):06}"


def is_right(db: Database, subject: str, stored_hash: str | None, secret: str) -> bool:
    """Check a password or PIN, and refuse after too many tries.

    The try is counted before it is checked, so that many at once gain nothing.
    """
    from werkzeug.security import check_password_hash

    with writing(db):
        # Those dated in the future are from before the clock was put back, and would lock for as long as it was wrong.
        db.execute(
            "delete from attempts where made not between ? and ?", [now(timedelta(minutes=LOCKED_MINUTES)), now()]
        )
        [(tries,)] = db.execute("select count(*) from attempts where subject = ?", [_digest(subject)])
        if tries >= TRIES:
            raise KioskError(f"Too many tries. Wait {LOCKED_MINUTES} minutes.")
        insert(db, "attempts", id=new_id(), subject=_digest(subject), made=now())
    if stored_hash is None:
        hashed(secret)  # as slow as a real check, so that the time does not tell who has an account
        return False
    if right := check_password_hash(stored_hash, secret):
        forget_tries(db, subject)
    return right


def forget_tries(db: Database, subject: str) -> None:
    db.execute("delete from attempts where subject = ?", [_digest(subject)])


def _digest(subject: str) -> str:
    """Hash a subject for storing, since what someone typed as their name may be anything, their password included."""
    return hashlib.sha256(subject.encode()).hexdigest()
