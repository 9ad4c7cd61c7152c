"""Members and history as CSV, streamed in chunks. Each export is logged before it begins."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from kiosk.store.history import EXPORT_COLUMNS
from kiosk.store.members import Member
from kiosk.store.store import Store

# Without it, Excel reads accents as something else.
BYTE_ORDER_MARK = "\ufeff"
# The start of a formula. It counts after a semicolon too, where Excel starts a new cell in much of Europe.
_FORMULA = re.compile(r"(?:^|;)\s*(?=[-=+@])")
_ROWS_A_CHUNK = 500
_FREE_TEXT_COLUMNS = [list(EXPORT_COLUMNS).index(column) for column in ("number", "name", "cues", "not checked")]


def escape_formulas(text: str) -> str:
    """Put an apostrophe before anything that a spreadsheet would run as a formula."""
    return _FORMULA.sub(r"\g<0>'", text)


def members_csv(store: Store, actor: str) -> Iterator[str]:
    store.audit.add(actor, "Exported the list of members.")
    rows = ([each.number, each.name, each.level, "yes" if each.consented else "no"] for each in store.members.search())
    return _csv_chunks(["number", "name", "level", "consented"], rows, free_text=[0, 1])


def history_csv(store: Store, actor: str, member: Member | None = None) -> Iterator[str]:
    """The history of `member`, or of everyone, with a row for each hold."""
    store.audit.add(actor, "Exported one member's history." if member else "Exported all history.")
    return _csv_chunks(
        list(EXPORT_COLUMNS), map(list, store.history.export_rows(member.id if member else None)), _FREE_TEXT_COLUMNS
    )


def _csv_chunks(heading: Sequence[str], rows: Iterable[list], free_text: Sequence[int]) -> Iterator[str]:
    """Yield CSV text in chunks. Formulas are escaped in the `free_text` columns, which hold what people typed."""
    rows, chunk = iter(rows), [list(heading)]
    while chunk:
        for row in chunk:
            for column in free_text:
                row[column] = row[column] and escape_formulas(row[column])
        text = io.StringIO()
        csv.writer(text).writerows(chunk)
        yield text.getvalue()
        chunk = list(islice(rows, _ROWS_A_CHUNK))
