"""Tells from a member file's headings which columns hold the number and the name."""

import re
from collections.abc import Sequence

from kiosk.errors import KioskError
from kiosk.system.typed_text import normalise_text, searchable

# Headings are compared without case, accents, spaces or punctuation.
# "Membership" is left out here, because a "Membership name" column holds the plan's name.
_PERSON = "(members?|customer|client|mitglieds?|kunden|lid|socio|adherent)"
_HOLDER = f"({_PERSON}|membership|mem)"
_NUMBER = "(number|num|no|nr|nummer|numero)"
# The first pattern that matches a column wins. The last two are the least sure: an account number may be a bank's,
# and a bare "No." may only count the rows.
_NUMBER_HEADINGS = (
    f"{_HOLDER}{_NUMBER}|({_NUMBER}|n)(de|d)?{_HOLDER}",
    f"{_HOLDER}(id|code|ref)|id{_HOLDER}",
    f"{_HOLDER}?(card|barcode|badge|fob|(key)?tag)({_NUMBER}|id)?",
    "number|nummer|numero|(user|person|contact)?id",
    f"(account|acct|agreement)({_NUMBER}|id)",
    f"{_NUMBER}|{_PERSON}",
)
_ANY_NUMBER = r"(\b(no|nr|number|id)\.?|#)$"
_PHONE = "phone|mobile|tel|fax|house|contact"
_FULL_NAMES = (f"(full|{_PERSON})?names?|nom|nombre|naam|nomcomplet", "contact(name)?|displayname")
_FIRST_NAMES = (f"{_PERSON}?(first|given|fore|christian|f)names?|first|vorname|prenom|voornaam", "preferredname")
_LAST_NAME = f"{_PERSON}?(last|family|sur|second|l)name|nachname|apellidos?|achternaam"
_MOST_COLUMNS = 500
_LONGEST_HEADING = 80


def find_columns(heading: Sequence[str]) -> tuple[int, list[int]] | None:
    """Find the number's column, and the name's columns in the order to join them. None if either is missing."""
    numbers, parts = _candidates(heading)
    if not (numbers and parts):
        return None
    for candidates in (numbers, *parts):
        if len(candidates) > 1:
            names = " and ".join(repr(normalise_text(heading[column])) for column in candidates[:2])
            raise KioskError(f"The columns {names} could both be meant. Delete or rename one of them.")
    return numbers[0], [part[0] for part in parts]


def what_is_missing(heading: Sequence[str]) -> str:
    numbers, names = _candidates(heading)
    wanted = [title for title, found in (('"Member number"', numbers), ('"Name"', names)) if not found]
    seen = ", ".join(repr(normalise_text(cell)[:30]) for cell in heading[:8])
    return f"No heading such as {' or '.join(wanted)} was found among {seen}. Give that column such a heading."


def _candidates(heading: Sequence[str]) -> tuple[list[int], list[list[int]]]:
    plain = [searchable(cell[:_LONGEST_HEADING]) for cell in heading[:_MOST_COLUMNS]]
    words = [re.sub(r"\(.*\)|[^a-z]", "", cell.replace("#", "no")) for cell in plain]

    def matching(pattern: str) -> list[int]:
        return [column for column, word in enumerate(words) if re.fullmatch(pattern, word)]

    def best(patterns: Sequence[str]) -> list[int]:
        return next(filter(None, map(matching, patterns)), [])

    numbers = best(_NUMBER_HEADINGS)
    if numbers and numbers == matching(_NUMBER_HEADINGS[-1]):
        others = (
            column for column, cell in enumerate(plain) if re.search(_ANY_NUMBER, cell) and not re.search(_PHONE, cell)
        )
        numbers = list(dict.fromkeys([*(matching(_NUMBER) or numbers), *others]))
    full = best(_FULL_NAMES) or [column for column in matching(_PERSON) if column not in numbers]
    first = best(_FIRST_NAMES)
    last = matching(_LAST_NAME) or (matching("last|family") if first else [])
    # Beside one half of a name, "Name" is the other half, or the whole.
    parts = [first or full, matching("tussenvoegsel"), last or full] if first or last else [full]
    return numbers, [part for part in parts if part]
