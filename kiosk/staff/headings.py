"""Tells from a member file's headings which columns hold the number and the name."""

import re
from collections.abc import Sequence

from kiosk.errors import KioskError
from kiosk.store.names import searchable, tidy

# Headings are compared without case, accents, spaces or punctuation. A membership's name is that of a plan.
_PERSON = "(members?|customer|client|contact|user|person|mitglieds?|kunden|lid|socio|adherent)"
_HOLDER = f"({_PERSON}|membership|mem|account|acct|agreement)"
_NUMBER = "(number|num|no|nr|nummer|numero)"
# The first of these that fits a column wins. The last is also what a column that only counts the rows is called.
_NUMBER_HEADINGS = (
    f"{_HOLDER}{_NUMBER}|({_NUMBER}|n)(de|d)?{_HOLDER}",
    f"{_HOLDER}(id|code|ref)|id{_HOLDER}",
    f"{_HOLDER}?(card|barcode|badge|fob|(key)?tag)({_NUMBER}|id)?",
    "number|nummer|numero|id",
    f"{_NUMBER}|{_PERSON}",
)
_ANY_NUMBER = r"(\b(no|nr|number|id)\.?|#)$"
_PHONE = "phone|mobile|tel|fax|house"
_FULL_NAME = f"(full|{_PERSON})?names?|nom|nombre|naam|nomcomplet"
_FIRST_NAME = f"{_PERSON}?(first|given|fore|christian|f)names?|first|vorname|prenom|voornaam"
_LAST_NAME = f"{_PERSON}?(last|family|sur|second|l)name|last|family|nachname|apellidos?|achternaam"
_MOST_COLUMNS, _LONGEST_HEADING = 500, 80


def find_columns(heading: Sequence[str]) -> tuple[int, list[int]] | None:
    """The number's column, and the name's in the order to join them."""
    numbers, parts = _candidates(heading)
    if not (numbers and parts):
        return None
    for rivals in (numbers, *parts):
        if len(rivals) > 1:
            names = " and ".join(repr(tidy(heading[column])) for column in rivals[:2])
            raise KioskError(f"The columns {names} could both be meant. Delete or rename one of them.")
    return numbers[0], [part[0] for part in parts]


def what_is_missing(heading: Sequence[str]) -> str:
    numbers, names = _candidates(heading)
    wanted = [title for title, found in (('"Member number"', numbers), ('"Name"', names)) if not found]
    seen = ", ".join(repr(tidy(cell)[:30]) for cell in heading[:8])
    return f"No heading such as {' or '.join(wanted)} was found among {seen}. Give that column such a heading."


def _candidates(heading: Sequence[str]) -> tuple[list[int], list[list[int]]]:
    plain = [searchable(cell[:_LONGEST_HEADING]) for cell in heading[:_MOST_COLUMNS]]
    words = [re.sub(r"\(.*\)|[^a-z]", "", cell.replace("#", "no")) for cell in plain]

    def fitting(pattern: str) -> list[int]:
        return [column for column, word in enumerate(words) if re.fullmatch(pattern, word)]

    numbers = next(filter(None, map(fitting, _NUMBER_HEADINGS)), [])
    if numbers and numbers == fitting(_NUMBER_HEADINGS[-1]):
        others = (
            column for column, cell in enumerate(plain) if re.search(_ANY_NUMBER, cell) and not re.search(_PHONE, cell)
        )
        numbers = list(dict.fromkeys([*(fitting(_NUMBER) or numbers), *others]))
    full, first, last = fitting(_FULL_NAME), fitting(_FIRST_NAME), fitting(_LAST_NAME)
    if first or last:
        # Beside one half of a name, "Name" is the other half.
        parts = [first or full, fitting("tussenvoegsel"), last or full]
    else:
        parts = [full or [column for column in fitting(_PERSON) if column not in numbers]]
    return numbers, [part for part in parts if part]
