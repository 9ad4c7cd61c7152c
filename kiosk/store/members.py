"""Members, and what they have asked the kiosk to remember."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from sqlite_utils import Database

from kiosk.errors import KioskError
from kiosk.store import copies, passwords
from kiosk.store.database import new_id, now, writing
from kiosk.system.typed_text import clean_name, clean_number, normalise_text, searchable, without_leading_zeros
from poses.cautions import Caution

_SELECT = """select id, number, name, level, pin_hash is not null, consented is not null, hide_scores, cautions,
    start_code_given is not null, checklist, teacher, talk from members"""
_MOST_WORDS = 8
START_CODE_DAYS = 14
# The edition of the checklist that added each later caution. Members who answered an earlier one are asked again.
_ADDED_IN_CHECKLIST = {Caution.HIP: 2, Caution.ANKLE: 2, Caution.SURGERY_OR_BIRTH: 2}
_CHECKLIST = max(_ADDED_IN_CHECKLIST.values())


@dataclass(frozen=True)
class Member:
    id: str
    number: str
    name: str
    level: int = 1
    has_pin: bool = False
    consented: bool = False  # to history under their name
    hide_scores: bool = False
    cautions: frozenset[Caution] | None = field(default=None, repr=False)  # None until they have been asked
    has_start_code: bool = False  # it stands in for their PIN until they choose one
    checklist: int = _CHECKLIST  # the edition that `cautions` answers
    teacher: str | None = None  # None until they choose
    talk: str | None = None  # how much the coach says; None until they choose

    @property
    def unasked_cautions(self) -> frozenset[Caution]:
        """The cautions for which the kiosk has no answer of theirs."""
        if self.cautions is None:
            return frozenset(Caution)
        return frozenset(caution for caution, added in _ADDED_IN_CHECKLIST.items() if added > self.checklist)


def search_clause(text: str) -> tuple[str, list[str]]:
    """An SQL condition, and its values, for members whose name or number has every word of `text`, in any order."""
    words = searchable(text).replace(",", " ").split()[:_MOST_WORDS]
    return " and ".join(["true", *("instr(search_name || ' ' || lower(number), ?)" for _ in words)]), words


def start_code_advice(code: str) -> str:
    return (
        f"Their start code is {code}. They type it at the kiosk within {START_CODE_DAYS} days, and then choose a PIN."
    )


class Members:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, number: str, name: str) -> Member:
        number, name = clean_number(number), clean_name(name)
        with writing(self._db):
            if self._find_one("number = ?", number):
                raise KioskError(f"There is already a member with the number {number}.")
            self.add_all([(number, name)])
            return self.require(number)

    def add_all(self, people: Iterable[tuple[str, str]]) -> None:
        """Add members from (number, name) pairs. The numbers must be new, and both must already be clean."""
        created = now()
        with writing(self._db):
            self._db.conn.executemany(
                "insert into members (id, number, name, search_name, created) values (?, ?, ?, ?, ?)",
                ((new_id(), number, name, searchable(name), created) for number, name in people),
            )

    def with_id(self, member_id: str) -> Member | None:
        return self._find_one("id = ?", member_id)

    def find(self, number: str) -> Member | None:
        """Find a member by number. Leading zeros may be left out, as long as only one member fits."""
        return self._find_one("number = ?", normalise_text(number)) or self._find_one(
            "ltrim(upper(number), '0') = ?", without_leading_zeros(number)
        )

    def require(self, number: str, exactly: bool = False) -> Member:
        member = self.find(number)
        if member is None:
            raise KioskError(f"There is no member with the number {number!r}. Check it against the list of members.")
        if exactly and member.number.upper() != normalise_text(number).upper():
            raise KioskError(f"There is no member with the number {number!r}. Did you mean {member.number}?")
        return member

    def search(self, text: str = "", limit: int = -1, skip: int = 0) -> Iterator[Member]:
        """Find members by part of a name or number, in the order of their names."""
        condition, words = search_clause(text)
        query = f"{_SELECT} where {condition} order by search_name, number limit ? offset ?"
        rows = self._db.execute(query, [*words, limit, skip])
        return map(_member, rows)

    def has_history(self, member: Member) -> bool:
        return self._db.execute("select 1 from sessions where member = ?", [member.id]).fetchone() is not None

    def sign_in(self, number: str, pin: str) -> Member | None:
        """The member, if `pin` is their PIN or start code. An unknown number is answered as a wrong PIN is."""
        member = self.find(number)
        [(stored,)] = self._db.execute(
            "select (select pin_hash from members where id = ? and coalesce(start_code_given >= ?, true))",
            [member and member.id, now(timedelta(days=START_CODE_DAYS))],
        )
        return (
            member
            if passwords.is_right(self._db, member.id if member else without_leading_zeros(number), stored, pin)
            else None
        )

    def give_start_code(self, member: Member) -> str:
        """Make a code that lets them choose a PIN, since a number alone can be guessed. It replaces any PIN."""
        self._set(member, pin_hash=passwords.hashed_pin(code := passwords.new_start_code()), start_code_given=now())
        passwords.forget_tries(self._db, member.id)
        return code

    def set_pin(self, member: Member, pin: str) -> None:
        self._set(member, pin_hash=passwords.hashed_pin(pin), start_code_given=None)
        passwords.forget_tries(self._db, member.id)

    def set_consent(self, member: Member, given: bool) -> None:
        """Record or withdraw consent to history. Withdrawing it also drops their cautions and choices."""
        if given:
            self._set(member, consented=now())
        else:
            self._set(member, consented=None, cautions=None, teacher=None, talk=None)
        copies.note_backups(self._db)

    def set_cautions(self, member: Member, cautions: Collection[Caution]) -> None:
        """Store a member's answer to the whole checklist, but only if they have consented."""
        self._set(member, if_consented=True, cautions=" ".join(sorted(cautions)), checklist=_CHECKLIST)

    def set_teacher(self, member: Member, teacher: str) -> None:
        self._set(member, if_consented=True, teacher=teacher)

    def set_talk(self, member: Member, talk: str) -> None:
        self._set(member, if_consented=True, talk=talk)

    def set_name(self, member: Member, name: str) -> None:
        self._set(member, name=clean_name(name), search_name=searchable(name))

    def set_level(self, member: Member, level: int) -> None:
        self._set(member, level=level)

    def set_hide_scores(self, member: Member, hide: bool) -> None:
        self._set(member, hide_scores=hide)

    def _set(self, member: Member, if_consented: bool = False, **columns: object) -> None:
        assignments = ", ".join(f"{column} = ?" for column in columns)
        condition = "id = ? and consented is not null" if if_consented else "id = ?"
        self._db.execute(f"update members set {assignments} where {condition}", [*columns.values(), member.id])

    def _find_one(self, condition: str, value: str) -> Member | None:
        rows = self._db.execute(f"{_SELECT} where {condition} limit 2", [value]).fetchall()
        return _member(rows[0]) if len(rows) == 1 else None


def _member(row: tuple[Any, ...]) -> Member:
    member_id, number, name, level, has_pin, consented, hide_scores, cautions, has_start_code, *rest = row
    remembered = None if cautions is None else frozenset(map(Caution, cautions.split()))
    flags = bool(has_pin), bool(consented), bool(hide_scores)
    return Member(member_id, number, name, level, *flags, remembered, bool(has_start_code), *rest)
