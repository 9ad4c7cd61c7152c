"""An instructor hears a pose's cues, and adjusts its checks or switches them on and off."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from kiosk.content import catalogue
from kiosk.journeys.desk import Desk
from kiosk.screen.canvas import Button
from kiosk.screen.pages.entry import Keyboard
from kiosk.screen.pages.page import Action
from kiosk.screen.pages.workbench import CheckRow, Checks
from poses.suggesting import suggested_checks
from poses.template import LONGEST_SENTENCE, Check, Template, for_other_side

_STEP_DEG = 2.0
# Much looser than it began, a check would go on scoring a joint that it no longer protects.
_MOST_LOOSER_DEG = 10.0
_Kind = tuple[str, str, str]


def _grouped(checks: Iterable[Check]) -> dict[_Kind, list[Check]]:
    """A check of both limbs is one row."""
    groups: dict[_Kind, list[Check]] = {}
    for check in checks:
        groups.setdefault((check.name, check.measure, check.fault), []).append(check)
    return groups


class Checking:
    def __init__(
        self,
        desk: Desk,
        draft: Callable[[], Template],
        change: Callable[..., bool],
        known: Mapping[str, Template],
        done: Action,
    ) -> None:
        self._desk, self._draft, self._change, self._done = desk, draft, change, done
        shipped = catalogue().get(draft().pose.slug)
        on_offer = shipped.checks if shipped else suggested_checks(draft(), known.values())
        self._groups = _grouped(on_offer) | _grouped(draft().pose.checks)
        self._first_limits = {kind: checks[0].limit_deg for kind, checks in (self._groups | _grouped(on_offer)).items()}
        about = (
            "Ticked checks are scored and spoken."
            if shipped
            else "These come from poses like yours. Tick those that suit it."
        )
        self._page = Checks(
            about if self._groups else "No pose is like this one, so it has no checks to borrow.",
            self._rows,
            self._hear_all,
            self._finish,
        )

    def show(self) -> None:
        self._desk.go(self._page)

    def _rows(self) -> list[CheckRow]:
        draft, rows = self._draft(), []
        for kind, (check, *_) in self._groups.items():
            is_on, target = check in draft.pose.checks, draft.targets_deg.get(check.key)
            note = f"{check.name.replace('-', ' ').capitalize()}."
            tools = [
                Button("Hear", partial(self._hear, [each.say for each in self._groups[kind] if each.say])),
                Button("Stricter", partial(self._move_limit, kind, -_STEP_DEG)),
                Button("Looser", partial(self._move_limit, kind, _STEP_DEG)),
                Button("Reword", partial(self._reword, kind)),
            ]
            if is_on and target is not None:
                note += f" It allows {abs(check.limit_deg - target):.0f}° from the reference."
            rows.append(
                CheckRow(
                    check.say or "(scored in silence)",
                    note,
                    is_on,
                    partial(self._toggle, kind),
                    tools[: 4 if is_on else 1],
                )
            )
        return rows

    def _apply(self, kind: _Kind, checks: list[Check]) -> bool:
        accepted = self._change(
            checks=[each for group in (_grouped(self._draft().pose.checks) | {kind: checks}).values() for each in group]
        )
        if accepted and checks:
            self._groups[kind] = checks
        return accepted

    def _toggle(self, kind: _Kind) -> None:
        self._apply(kind, [] if kind in _grouped(self._draft().pose.checks) else self._groups[kind])

    def _move_limit(self, kind: _Kind, outward_deg: float) -> None:
        moved = [
            each.model_copy(update={"limit_deg": each.limit_deg + each.sign * outward_deg})
            for each in self._groups[kind]
        ]
        first = self._first_limits[kind]
        if outward_deg > 0 and moved[0].sign * (moved[0].limit_deg - first) > _MOST_LOOSER_DEG:
            self._desk.complain(
                f"That is as loose as it goes: it began at {first:z.0f}°. Untick it if it does not suit."
            )
        else:
            self._apply(kind, moved)

    def _reword(self, kind: _Kind) -> None:
        first = self._groups[kind][0]

        def done(words: str) -> None:
            says = [words if each.limb == first.limb else for_other_side(words) for each in self._groups[kind]]
            if self._apply(
                kind,
                [
                    each.model_copy(update={"say": say or None})
                    for each, say in zip(self._groups[kind], says, strict=True)
                ],
            ):
                self.show()

        about = f"At most ten words, for the {first.limb} side. With none, the check is scored in silence."
        self._desk.go(Keyboard("The cue", about, done, self.show, LONGEST_SENTENCE, first.say or ""))

    def _hear(self, cues: Iterable[str]) -> None:
        self._desk.voice.recite(dict.fromkeys(cues))

    def _hear_all(self) -> None:
        self._hear(self._draft().pose.cues)

    def _finish(self) -> None:
        self._desk.voice.hush()
        self._done()
