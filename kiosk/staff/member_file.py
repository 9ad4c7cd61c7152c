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
from kiosk.staff.member_file_headings import find_columns, what_is_missing
from kiosk.system.typed_text import clean_name, clean_number, normalise_text, searchable

MAX_BYTES = 10_000_000
MAX_ROWS = 100_000
TOO_LARGE = f"A member file may be at most {MAX_BYTES // 10**6} MB. Leave out the columns other than number and name."
_SAVE_AS = 'In Excel, use Save As and choose "CSV UTF-8".'
_HEADER_WITHIN_ROWS = 30
# What the letters of another character set turn into when they are read as Western European.
_SYMBOL = r"[\xa1-\xa9\xab-\xb3\xb8\xb9\xbc-\xbf\u0192\u02c6\u02dc\u201a\u201e-\u2022\u2030-\u203a]"
_GARBLED = re.compile(rf"[^\W\d]{_SYMBOL}|[a-z]([ŠŽ]|\u2018(?!\w))|\wŸ")
# A spreadsheet's error value, or a report's total or page number.
_NOT_A_NAME = re.compile(r"#[A-Z/0]+[!?]?|(grand )?total( \w+)?:?|page \d+( of \d+)?", re.IGNORECASE)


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
    if content.startswith((b"PK\x03\x04", b"%PDF", b"\xd0\xcf\x11\xe0")):
        raise KioskError(f"This is a workbook or a PDF, not a CSV file. {_SAVE_AS}")
    text = from_bytes(content, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"], language_threshold=1).best()
    if text is None:
        raise KioskError(f"The letters in this file cannot be read. {_SAVE_AS}")
    widest: list[str] = []
    for separator in ",;	|":
        records = _records(str(text), separator)
        for _, heading in islice(records, _HEADER_WITHIN_ROWS):
            if isinstance(heading, list) and (columns := find_columns(heading)):
                file = _read_rows(records, heading, *columns)
                if text.encoding == "cp1252" and (
                    row := next((row for row in file.rows if _GARBLED.search(row.name)), None)
                ):
                    raise KioskError(f"Line {row.line} reads as {row.name!r}. {_SAVE_AS}")
                return file
            widest = max(widest, heading if isinstance(heading, list) else [], key=len)
    raise KioskError(what_is_missing(widest))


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


def _read_rows(
    records: Iterator[tuple[int, list[str] | str]], heading: list[str], number: int, names: list[int]
) -> MemberFile:
    headings = " and ".join(repr(normalise_text(heading[column])) for column in names)
    found = MemberFile(f"Numbers are read from {normalise_text(heading[number])!r}, and names from {headings}.", [], [])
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
                values = [
                    _strip_text_marks(cells[column]) if column < len(cells) else "" for column in (number, *names)
                ]
                found.rows.append(Row(line, clean_number(values[0]), _join_name(values[1:])))
        except KioskError as error:
            found.problems.append(Problem(line, str(error)))
    return found


def _join_name(parts: Sequence[str]) -> str:
    """Join a name's columns. If one already holds the whole name, it is used alone."""
    words = [set(searchable(part).replace(",", " ").split()) for part in parts]
    whole = [
        part for part, own in zip(parts, words, strict=True) if len(own) > 1 and all(each <= own for each in words)
    ]
    name = clean_name(whole[0] if whole else " ".join(parts))
    if _NOT_A_NAME.fullmatch(name):
        raise KioskError(f"{name!r} is not a name.")
    return name


def _strip_text_marks(cell: str) -> str:
    """Remove what marks a spreadsheet's cell as text: ="007", or an apostrophe before a digit or a formula."""
    cell = cell.strip()
    return cell[2:-1] if re.fullmatch(r'="[^"]*"', cell) else re.sub(r"(^|;\s*)'(?=[-=+@0-9])", r"\1", cell)
