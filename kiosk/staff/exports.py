"""Members and history as CSV, a piece at a time. Each export is logged before it begins."""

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
# Also after a semicolon, where Excel starts a new cell in much of Europe.
_FORMULA = re.compile(r"(?:^|;)\s*(?=[-=+@])")
_ROWS_A_PIECE = 500
_TYPED = [list(EXPORT_COLUMNS).index(column) for column in ("number", "name", "cues")]


def neutral(text: str) -> str:
    return _FORMULA.sub(r"\g<0>'", text)


def members_csv(store: Store, actor: str) -> Iterator[str]:
    store.audit.add(actor, "Exported the list of members.")
    rows = ([each.number, each.name, each.level, "yes" if each.consented else "no"] for each in store.members.search())
    return _pieces(["number", "name", "level", "consented"], rows, typed=[0, 1])


def history_csv(store: Store, actor: str, member: Member | None = None) -> Iterator[str]:
    """A row for each hold."""
    store.audit.add(actor, "Exported one member's history." if member else "Exported all history.")
    return _pieces(list(EXPORT_COLUMNS), map(list, store.history.export_rows(member.id if member else None)), _TYPED)


def _pieces(heading: Sequence[str], rows: Iterable[list], typed: Sequence[int]) -> Iterator[str]:
    """`typed` are the columns that hold what people typed."""
    rows, piece = iter(rows), [list(heading)]
    while piece:
        for row in piece:
            for column in typed:
                row[column] = row[column] and neutral(row[column])
        text = io.StringIO()
        csv.writer(text).writerows(piece)
        yield text.getvalue()
        piece = list(islice(rows, _ROWS_A_PIECE))
