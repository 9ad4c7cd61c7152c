"""Staff accounts: a password for the staff pages, and a PIN for recording at the kiosk."""

from dataclasses import asdict, dataclass, field

from sqlite_utils import Database

from kiosk.errors import KioskError
from kiosk.store import passwords
from kiosk.store.database import insert, new_id, writing
from kiosk.store.roles import Role
from kiosk.system.typed_text import clean_name, searchable

SHORTEST_PASSWORD = 8


@dataclass(frozen=True)
class Account:
    id: str
    name: str
    role: Role
    password_hash: str = field(repr=False)
    pin_hash: str | None = field(repr=False)


def _hashed_password(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise KioskError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    return passwords.hashed(password)


class Accounts:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[Account]:
        rows = self._db.execute("select id, name, role, password_hash, pin_hash from staff order by search_name")
        return [Account(key, name, Role(role), password, pin) for key, name, role, password, pin in rows]

    def find(self, name: str) -> Account | None:
        return next((account for account in self.all() if searchable(account.name) == searchable(name)), None)

    def require_free(self, name: str) -> None:
        if self.find(clean_name(name)):
            raise KioskError(f"{name} already has an account. `staff password` gives it a new password.")

    def add(self, name: str, role: Role, password: str, pin: str | None = None) -> Account:
        account = Account(
            new_id(), clean_name(name), role, _hashed_password(password), passwords.hashed_pin(pin) if pin else None
        )
        with writing(self._db):
            self.require_free(name)
            insert(self._db, "staff", **asdict(account), search_name=searchable(name))
            passwords.forget_tries(self._db, searchable(name))
        return account

    def require(self, name: str) -> Account:
        account = self.find(name)
        if account is None:
            raise KioskError(f"There is no account called {name!r}. `yoga-kiosk staff list` shows them all.")
        return account

    def remove(self, name: str) -> Account:
        account = self.require(name)
        self._db.execute("delete from staff where id = ?", [account.id])
        return account

    def set_password(self, account: Account, password: str) -> None:
        self._db.execute("update staff set password_hash = ? where id = ?", [_hashed_password(password), account.id])
        passwords.forget_tries(self._db, searchable(account.name))

    def set_pin(self, account: Account, pin: str) -> None:
        self._db.execute("update staff set pin_hash = ? where id = ?", [passwords.hashed_pin(pin), account.id])
        passwords.forget_tries(self._db, account.id)

    def log_in(self, name: str, password: str) -> Account | None:
        account = self.find(name)
        right = passwords.is_right(self._db, searchable(name), account.password_hash if account else None, password)
        return account if right else None

    def pin_is_right(self, account: Account, pin: str) -> bool:
        """Check a kiosk PIN.

        Its tries are counted apart from the password's, so that a prank at the kiosk locks nobody out of the pages.
        """
        return passwords.is_right(self._db, account.id, account.pin_hash, pin)
