"""People's names and members' numbers: what is accepted, and how they are compared."""

import re
import unicodedata

from kiosk.errors import KioskError

LONGEST_NAME = 120
LONGEST_NUMBER = 32
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff\u00ad"))
_JOINERS = dict.fromkeys(map(ord, "\u200c\u200d"))  # part of the spelling in some scripts


def normalise_text(text: str) -> str:
    """Collapse white space, normalise to NFC, and drop invisible characters."""
    return " ".join(
        text.split() if text.isascii() else unicodedata.normalize("NFC", text).translate(_INVISIBLE).split()
    )


def clean_name(text: str) -> str:
    name = normalise_text(text)
    if not name:
        raise KioskError("The name is empty.")
    if len(name) > LONGEST_NAME:
        raise KioskError(f"The name is over {LONGEST_NAME} letters.")
    if not name.translate(_JOINERS).isprintable() or "\ufffd" in name:
        raise KioskError("The name holds a damaged or control character.")
    return name


def clean_number(text: str) -> str:
    number = normalise_text(text)
    if not number:
        raise KioskError("The member number is empty.")
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", number, re.IGNORECASE):
        raise KioskError(f"A spreadsheet has rounded the number to {number}. Format its column as text.")
    if re.fullmatch(r"\d{1,3}([., ']\d{3})+|\d+[.,]\d+", number):
        raise KioskError(f"The number {number} is written as an amount. Format its column as text.")
    if re.fullmatch(r"\d\d?/\d\d?/\d{2,4}|\d\d?-[A-Z][a-z]{2}|\d{4}-\d\d-\d\d", number):
        raise KioskError(f"{number} is a date. If a spreadsheet made it one, format its column as text.")
    if len(number) > LONGEST_NUMBER or not re.fullmatch(r"(?=.*[0-9])[A-Za-z0-9][A-Za-z0-9_/-]*", number):
        raise KioskError(
            f"{number[:40]!r} is not a member number. One has a digit, and up to {LONGEST_NUMBER} letters, digits, "
            "hyphens and slashes."
        )
    return number


def without_leading_zeros(number: str) -> str:
    """A member number in upper case and without leading zeros, which spreadsheets and people often drop."""
    return normalise_text(number).upper().lstrip("0")


def searchable(name: str) -> str:
    """A name without case, accents or apostrophes, for searching."""
    name = name.replace("'", "").replace("’", "")
    if name.isascii():
        return normalise_text(name).lower()
    return "".join(
        each
        for each in unicodedata.normalize("NFKD", normalise_text(name).casefold())
        if not unicodedata.combining(each)
    )


def whole_number(text: str | None, least: int, most: int, what: str) -> int:
    digits = (text or "").strip()
    if not (digits.isascii() and digits.isdigit() and len(digits) < 10 and least <= int(digits) <= most):
        raise KioskError(f"{what} must be a whole number from {least} to {most}.")
    return int(digits)
