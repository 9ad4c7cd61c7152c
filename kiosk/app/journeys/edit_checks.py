"""An instructor hears a pose's cues, and adjusts its checks or switches them on and off."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from kiosk.app.context import AppContext
from kiosk.coach.what_to_say import cues_of
from kiosk.content.assets import catalogue
from kiosk.screen.canvas import Button
from kiosk.screen.pages.page import Action
from kiosk.screen.pages.pose_editor import CheckRow, Checks
from kiosk.screen.pages.text_entry import Keyboard
from poses.authoring.suggestions import suggested_checks
from poses.side_slots import LONGEST_SENTENCE
from poses.template import Check, Template

_STEP_DEG = 2.0
# Much looser than it began, a check would go on scoring a joint that it no longer protects.
_MOST_LOOSER_DEG = 10.0


@dataclass
class _Row:
    check: Check
    both_limbs: bool  # its mirror image goes with it
    first_limit_deg: float

    def checks(self, check: Check | None = None) -> list[Check]:
        check = check or self.check
        return [check, check.mirrored()] if self.both_limbs else [check]


def _rows_for(own: Sequence[Check], on_offer: Sequence[Check]) -> list[_Row]:
    """List the pose's own checks, and then the others that it could have. A mirrored pair shares a row."""
    offered = {check.kind: check for check in on_offer}
    taken = {check.kind for check in own}
    rows: list[_Row] = []
    for checks in (own, [check for kind, check in offered.items() if kind not in taken]):
        for check in checks:
            is_paired = check.mirrored() in checks
            if check.limb == "left" or not is_paired:
                rows.append(_Row(check, is_paired, offered.get(check.kind, check).limit_deg))
    return rows


class ChecksEditor:
    def __init__(
        self,
        context: AppContext,
        draft: Callable[[], Template],
        change: Callable[..., bool],
        known: Mapping[str, Template],
        done: Action,
    ) -> None:
        self._context, self._draft, self._change, self._done = context, draft, change, done
        shipped = catalogue().get(draft().pose.slug)
        on_offer = shipped.checks if shipped else suggested_checks(draft(), known.values())
        self._rows = _rows_for(draft().pose.checks, on_offer)
        about = "The whole body is always graded. Ticked checks add their words and limits."
        if not shipped:
            about = "These come from poses like yours. Tick any that suit it: it is graded with none too."
        if not self._rows:
            about = "No pose is like this one, so it has no checks to borrow. It is graded against your take."
        self._page = Checks(about, lambda: [*map(self._display_row, self._rows)], self._hear_all, self._finish)

    def show(self) -> None:
        self._context.go(self._page)

    def _display_row(self, row: _Row) -> CheckRow:
        check, draft = row.check, self._draft()
        is_on, note = check in draft.pose.checks, check.name.replace("-", " ").capitalize()
        note += ", on both sides." if row.both_limbs else "."
        tools = [Button("Hear", partial(self._hear, [each.as_typed for each in row.checks() if each.say]))]
        if is_on:
            note += f" It allows {abs(check.limit_deg - draft.targets_deg[check.key]):.0f}° from the reference."
            tools += [
                Button("Stricter", partial(self._move_limit, row, -_STEP_DEG)),
                Button("Looser", partial(self._move_limit, row, _STEP_DEG)),
                Button("Reword", partial(self._reword, row)),
            ]
        toggle = partial(self._set_check, row, None if is_on else check)
        return CheckRow(check.as_typed or "(scored in silence)", note, is_on, toggle, tools)

    def _set_check(self, row: _Row, check: Check | None) -> bool:
        """Set a row's check, or switch it off with None.

        The others keep their order. Returns whether it was accepted.
        """
        on = self._draft().pose.checks
        checks: list[Check] = []
        for each in self._rows:
            if each is row and check:
                checks += row.checks(check)
            elif each is not row and each.check in on:
                checks += each.checks()
        accepted = self._change(checks=checks)
        if accepted and check:
            row.check = self._draft().pose.checks[checks.index(check)]  # with its words tidied
        return accepted

    def _move_limit(self, row: _Row, outward_deg: float) -> None:
        limit_deg = row.check.limit_deg + row.check.sign * outward_deg
        if outward_deg > 0 and row.check.sign * (limit_deg - row.first_limit_deg) > _MOST_LOOSER_DEG:
            self._context.complain("That is as loose as it goes. Untick it if it does not suit the pose.")
        else:
            self._set_check(row, row.check.model_copy(update={"limit_deg": limit_deg}))

    def _reword(self, row: _Row) -> None:
        def done(words: str) -> None:
            if self._set_check(row, row.check.model_copy(update={"say": words or None})):
                self.show()

        about = "At most ten words. Left and right swap on the other side. With none, the check is scored in silence."
        self._context.go(Keyboard("The cue", about, done, self.show, LONGEST_SENTENCE, row.check.as_typed))

    def _hear(self, cues: Iterable[str]) -> None:
        self._context.voice.recite(dict.fromkeys(cues))

    def _hear_all(self) -> None:
        self._hear(cues_of(self._draft().pose))

    def _finish(self) -> None:
        self._context.voice.hush()
        self._done()
