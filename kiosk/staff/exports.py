"""Members and history as CSV, a piece at a time. Each export is logged before it begins."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from sqlite_utils import Database

from kiosk.store import audit
from kiosk.store.members import Member, Members

# Without it, Excel reads accents as something else.
BYTE_ORDER_MARK = "\ufeff"
# Also after a semicolon, where Excel starts a new cell in much of Europe.
_FORMULA = re.compile(r"(?:^|;)\s*(?=[-=+@])")
_ROWS_A_PIECE = 500
_HISTORY = {
    "session": "sessions.id",
    "started": "datetime(sessions.started, 'localtime')",
    "number": "number",
    "name": "name",
    "flow": "flow",
    "session minutes": "round(seconds / 60, 1)",
    "effort": "effort",
    "load": "round(effort * seconds / 60, 1)",
    "pose": "holds.pose",
    "side": "side",
    "family": "family",
    "start second": "round(start_s, 1)",
    "seconds held": "iif(seen, round(end_s - start_s, 1), null)",
    "alignment": "round(score, 1)",
    "range": "round(range_percent, 1)",
    "steadiness": "round(steadiness, 1)",
    "template version": "(select version from templates where id = template)",
    "cues": "(select group_concat(text, ' ') from cues where hold = holds.id)",
    "seen": "iif(seen, 'yes', 'no')",
}
_TYPED = [list(_HISTORY).index(column) for column in ("number", "name", "cues")]


def neutral(text: str) -> str:
    return _FORMULA.sub(r"\g<0>'", text)


def members_csv(db: Database, actor: str) -> Iterator[str]:
    audit.log(db, actor, "Exported the list of members.")
    rows = ([each.number, each.name, each.level, "yes" if each.consented else "no"] for each in Members(db).search())
    return _pieces(["number", "name", "level", "consented"], rows, typed=[0, 1])


def history_csv(db: Database, actor: str, member: Member | None = None) -> Iterator[str]:
    """A row for each hold."""
    audit.log(db, actor, "Exported one member's history." if member else "Exported all history.")
    rows = db.execute(
        f"""select {", ".join(_HISTORY.values())} from sessions left join members on members.id = member
        cross join holds on session = sessions.id {"where member = ?" if member else ""}
        order by sessions.started, sessions.id, start_s""",
        [member.id] if member else [],
    )
    return _pieces(list(_HISTORY), map(list, rows), _TYPED)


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
