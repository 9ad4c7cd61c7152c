"""Reads the gym system's list of members, as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from charset_normalizer import from_bytes

from kiosk.errors import KioskError
from kiosk.store.names import clean_name, clean_number, searchable, tidy

MAX_BYTES, MAX_ROWS = 10_000_000, 100_000
TOO_LARGE = f"A member file may be at most {MAX_BYTES // 10**6} MB. Leave out the columns other than number and name."
_HEADER_WITHIN_ROWS = 30
_WHO, _NUMBER = (
    "(members?(hip)?|customer|client|mitglieds?|kunden|lid|socio|adherent)",
    "(number|num|no|nr|nummer|numero)",
)
# Headings without case, accents, spaces or punctuation. For the number, the first pattern that fits a column wins.
_NUMBER_HEADINGS = (
    f"{_WHO}{_NUMBER}|{_NUMBER}(de|d)?{_WHO}",
    f"{_WHO}(id|code|ref)|id{_WHO}",
    f"{_WHO}?(card|barcode|badge|fob)({_NUMBER}|id)?",
    "number|nummer|numero|id",
    f"{_NUMBER}|{_WHO}",
)
_FULL_NAME = f"(full|{_WHO})?names?|nom|nombre|naam|nomcomplet"
_FIRST_NAME = f"{_WHO}?(first|given|fore)names?|first|vorname|prenom|voornaam"
_LAST_NAME = f"{_WHO}?(last|family|sur)name|last|nachname|apellidos?|achternaam"


class Row(NamedTuple):
    line: int
    number: str
    name: str


class Problem(NamedTuple):
    line: int
    reason: str


@dataclass(frozen=True)
class MemberFile:
    columns: str  # which were read, in words
    rows: list[Row]
    problems: list[Problem]


def read_member_file(content: bytes) -> MemberFile:
    if len(content) > MAX_BYTES:
        raise KioskError(TOO_LARGE)
    if not content.strip():
        raise KioskError("The file is empty. Export it from the gym system again.")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise KioskError('This is a workbook, not a CSV file. In Excel, use Save As and choose "CSV UTF-8".')
    text = from_bytes(content, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"], language_threshold=1).best()
    if text is None:
        raise KioskError('The letters in this file cannot be read. In Excel, use Save As and choose "CSV UTF-8".')
    for separator in ",;\t|":
        records = _records(str(text), separator)
        for _, heading in islice(records, _HEADER_WITHIN_ROWS):
            if isinstance(heading, list) and (columns := _columns(heading)):
                return _read_rows(records, heading, *columns)
    raise KioskError(
        'No heading for both numbers and names was found. Use "Number" and "Name", or "First name" and "Last name".'
    )


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str] | str]]:
    """Each row that is not blank, or why it cannot be read, with the line that it starts on."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            cells = next(reader)
            if any(cell.strip() for cell in cells):
                yield line, cells
        except StopIteration:
            return
        except csv.Error:
            rest = f", and takes in everything up to line {reader.line_num}" * (reader.line_num > line)
            yield line, f"A quotation mark is out of place{rest}."


def _columns(heading: Sequence[str]) -> tuple[int, list[int]] | None:
    """The number's column, and the name's one or two."""
    words = [re.sub(r"\(.*\)|[^a-z]", "", searchable(cell[:80]).replace("#", "no")) for cell in heading[:500]]

    def fitting(pattern: str) -> list[int]:
        return [column for column, word in enumerate(words) if re.fullmatch(pattern, word)]

    numbers = next(filter(None, map(fitting, _NUMBER_HEADINGS)), [])
    full, first, last = fitting(_FULL_NAME), fitting(_FIRST_NAME), fitting(_LAST_NAME)
    # Beside one half of a name, "Name" is the other half.
    parts = (
        [first or full, last or full]
        if first or last
        else [full or [each for each in fitting(_WHO) if each not in numbers]]
    )
    parts = [part for part in parts if part]
    if not (numbers and parts):
        return None
    for rivals in (numbers, *parts):
        if len(rivals) > 1:
            names = " and ".join(repr(tidy(heading[column])) for column in rivals[:2])
            raise KioskError(f"The columns {names} could both be meant. Delete or rename one of them.")
    return numbers[0], [part[0] for part in parts]


def _read_rows(
    records: Iterator[tuple[int, list[str] | str]], heading: list[str], number: int, names: list[int]
) -> MemberFile:
    headings = " and ".join(repr(tidy(heading[column])) for column in names)
    found = MemberFile(f"Numbers are read from {tidy(heading[number])!r}, and names from {headings}.", [], [])
    for count, (line, cells) in enumerate(records):
        if count >= MAX_ROWS:
            raise KioskError(f"A member file may have at most {MAX_ROWS:,} rows. Split it in two.")
        try:
            if isinstance(cells, str):
                raise KioskError(cells)
            if any(cell.strip() for cell in cells[len(heading) :]):
                raise KioskError(
                    "It has more cells than there are headings. A name with a comma needs quotation marks."
                )
            if cells != heading:
                own = [_as_typed(cells[column]) if column < len(cells) else "" for column in (number, *names)]
                found.rows.append(Row(line, clean_number(own[0]), clean_name(" ".join(own[1:]))))
        except KioskError as error:
            found.problems.append(Problem(line, str(error)))
    return found


def _as_typed(cell: str) -> str:
    """Without what makes a spreadsheet treat it as text: ="007", or an apostrophe before a digit or a formula."""
    cell = cell.strip()
    return cell[2:-1] if re.fullmatch(r'="[^"]*"', cell) else re.sub(r"(^|;\s*)'(?=[-=+@0-9])", r"\1", cell)
