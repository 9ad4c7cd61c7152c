"""A guest's or a member's visit: cautions, the menu, practising, and the summary."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from kiosk.coach.activity import Brief
from kiosk.coach.events import Hold
from kiosk.coach.free_practice import FreePractice
from kiosk.coach.guide import phrases
from kiosk.coach.practice import Ending, Practice
from kiosk.coach.summary import Summary
from kiosk.journeys.cautions import checklist
from kiosk.journeys.desk import Desk
from kiosk.journeys.signing_in import ask_consent
from kiosk.logbook import Logbook, briefed
from kiosk.screen.canvas import Button
from kiosk.screen.pages.choice import Choice, Option
from kiosk.screen.pages.closing import Closing
from kiosk.screen.pages.practising import Practising
from kiosk.screen.theme import can_write
from kiosk.store.history import sessions
from kiosk.store.members import Member, Members
from poses.cautions import Caution
from poses.flows import Flow, Step, keeps_its_character, minutes, steps_for, suitable
from poses.template import STANDING_BY, TOP_LEVEL

_POSE_S, _REST_S = 30, 60
_TREND_SESSIONS = 9


class Visit:
    def __init__(self, desk: Desk, brief: Brief, member: Member | None) -> None:
        self._desk, self._member, self._brief = desk, member, briefed(brief, member)
        self._hide_scores = bool(member and member.hide_scores)
        self._earlier: list[list[Hold]] = []
        if member and member.consented:
            desk.recorder.ask(
                lambda db: self._earlier.extend(holds for _, holds in sessions(db, member.id, _TREND_SESSIONS))
            )

    def begin(self) -> None:
        if self._member and self._member.cautions is not None:
            self.menu()
        else:
            self._ask_cautions(first_time=True)

    def menu(self) -> None:
        def options() -> list[Option]:
            choices = (
                ("Guided flow", self._choose_flow, "I talk you through a set of poses.", "extended-side-angle"),
                ("Single pose", self._choose_pose, "Pick one, and work on it.", "downward-dog"),
                ("Free practice", self.practise, "Take any pose, and I coach it.", "bound-angle"),
            )
            figures = {slug: template.joints for slug, template in self._desk.library.templates.items()}
            return [Option(label, action, note, figure=figures.get(slug)) for label, action, note, slug in choices]

        def buttons() -> list[Button]:
            history = [Button("My history", self._ask_consent)] if self._member else []
            cautions = Button("Cautions", partial(self._ask_cautions, first_time=False))
            return [
                self._scores_button(),
                cautions,
                *history,
                Button("Sign out" if self._member else "Finish", self._desk.home),
            ]

        title = self._addressed("Hello") if self._member else "Hello"
        self._desk.go(Choice(title, "What would you like to do?", options, None, buttons, shape=(3, 1), size=64))

    def practise(self, steps: Sequence[Step] | None = None, flow: Flow | None = None) -> None:
        desk, practice = self._desk, Practice(self._brief, steps)
        logbook = Logbook(practice, desk.recorder, self._member, flow.slug if flow else None)
        desk.voice.hush()
        desk.voice.prepare(phrases(steps or ()))
        ended = partial(self._close, practice, logbook)
        desk.go(Practising(practice, desk.voice, logbook.hear, ended, self._hide_scores))

    def follow(self, flow: Flow) -> None:
        self.practise(self._brief.steps_of(flow), flow)

    def _ask_cautions(self, first_time: bool) -> None:
        def done(cautions: frozenset[Caution]) -> None:
            self._brief = replace(self._brief, cautions=cautions)
            if member := self._member:
                self._desk.recorder.keep(lambda db: Members(db).set_cautions(member, cautions))
            self.menu()

        about = "Poses are softened or swapped to suit. This is never spoken, or shown again."
        if not first_time:
            about = "Your last answer is not shown. To replace it, tick all that apply."
        back, keep = (self._desk.home, None) if first_time else (self.menu, self.menu)
        self._desk.go(checklist("Anything to be careful of?", about, done, back, keep=keep))

    def _ask_consent(self) -> None:
        def answered(member: Member) -> None:
            self._member, cautions = member, self._brief.cautions
            self._desk.recorder.keep(lambda db: Members(db).set_cautions(member, cautions))
            self.menu()

        assert self._member
        ask_consent(self._desk, self._member, answered)

    def _choose_flow(self) -> None:
        options = []
        for flow in self._desk.library.offered_flows:
            if keeps_its_character(flow, steps := self._brief.steps_of(flow)):
                note, figure = f"{max(minutes(steps), 1):.0f} min. {flow.about}", steps[len(steps) // 2].pose.slug
                options.append(
                    Option(flow.name, partial(self.follow, flow), note, figure=self._brief.templates[figure].joints)
                )
        about = (
            "Once it starts, it needs no touch. Keep a chair, a blanket, a bolster and blocks nearby."
            if options
            else "No flow suits you just now. Try a single pose."
        )
        self._desk.go(Choice("Choose a flow", about, lambda: options, self.menu, shape=(2, 3), size=50))

    def _choose_pose(self) -> None:
        brief, options = self._brief, []
        for slug, template in brief.templates.items():
            if suitable(slug, brief.poses, brief.cautions, brief.level) is template.pose:
                steps = steps_for(template.pose, _REST_S if template.pose.rest else _POSE_S, brief.cautions)
                options.append(Option(template.pose.name, partial(self.practise, steps), figure=template.joints))
        about = "An instructor can open up harder ones." if brief.level < TOP_LEVEL else ""
        self._desk.go(Choice("Choose a pose", about, lambda: options, self.menu, shape=(5, 2), size=38))

    def _close(self, practice: Practice, logbook: Logbook) -> None:
        """Someone who has walked away is signed out, so that their results are not left on the wall."""
        if practice.ending is Ending.LEFT:
            self._desk.home()
            return
        self._brief = replace(self._brief, left_out=self._brief.left_out | practice.left_out)
        # A pose that hurt is not praised or advised on, and standing about between poses is no result.
        untold = practice.left_out | ({STANDING_BY} if isinstance(practice.activity, FreePractice) else set())
        summary = Summary.of([hold for hold in logbook.holds if hold.pose not in untold], logbook.fixed, self._earlier)
        if logbook.session.member_id:
            self._earlier = [*self._earlier, logbook.holds][-_TREND_SESSIONS:]
        if not summary.poses:
            self.menu()
            return

        def buttons() -> list[Button]:
            return [
                self._scores_button(),
                Button("Practise more", self.menu),
                Button("Finish", self._desk.home, "main"),
            ]

        title, length = self._addressed("Well done"), practice.active_s / 60
        self._desk.go(
            Closing(title, summary, self._brief.poses, length, logbook.rate, lambda: self._hide_scores, buttons)
        )

    def _scores_button(self) -> Button:
        def toggle() -> None:
            hide = self._hide_scores = not self._hide_scores
            if (member := self._member) and member.consented:
                self._desk.recorder.keep(lambda db: Members(db).set_hide_scores(member, hide))

        return Button("Show scores" if self._hide_scores else "Hide scores", toggle)

    def _addressed(self, words: str) -> str:
        name = self._member.name if self._member else ""
        return f"{words}, {name}" if name and can_write(name) else words
