"""A guest's or a member's visit: cautions, the menu, practising, and the summary."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from kiosk.app.context import AppContext
from kiosk.app.journeys.caution_checklist import checklist
from kiosk.app.journeys.member_sign_in import ask_consent
from kiosk.app.journeys.practising import Practising
from kiosk.app.practice_run import PracticeRun, setup_for_member
from kiosk.app.session_log import SessionLog
from kiosk.coach.practice_mode import CoachSetup
from kiosk.coach.practice_session import Ending, Practice
from kiosk.coach.summary import Summary
from kiosk.coach.what_to_say import phrases_of
from kiosk.screen.canvas import Button
from kiosk.screen.pages.choice import Choice, Option
from kiosk.screen.pages.summary import SummaryPage
from kiosk.screen.theme import can_write
from kiosk.store.members import Member
from poses.cautions import Caution
from poses.classes.flows import Flow, Step, minutes
from poses.classes.planning import is_worth_offering, steps_for, suitable_pose
from poses.results import Hold
from poses.template import IDLE_POSE, TOP_LEVEL

# How long a single pose is held.
_POSE_S = 30
# A rest that is chosen as a single pose lasts longer.
_REST_S = 60
_TREND_SESSIONS = 9


class Visit:
    def __init__(self, context: AppContext, setup: CoachSetup, member: Member | None) -> None:
        self._context, self._member, self._setup = context, member, setup_for_member(setup, member)
        self._hide_scores = bool(member and member.hide_scores)
        self._unasked = member.unasked_cautions if member else frozenset(Caution)
        self._earlier: list[list[Hold]] = []
        if member and member.consented:
            context.worker.ask(
                lambda store: self._earlier.extend(
                    holds for _, holds in store.history.sessions(member.id, _TREND_SESSIONS)
                )
            )

    def begin(self) -> None:
        if self._member is None or self._member.cautions is None:
            self._ask_cautions(first_time=True)
        elif self._unasked:
            self._ask_new_cautions()
        else:
            self.menu()

    def menu(self) -> None:
        def options() -> list[Option]:
            choices = (
                ("Guided flow", self._choose_flow, "I talk you through a set of poses.", "extended-side-angle"),
                ("Single pose", self._choose_pose, "Pick one, and work on it.", "downward-dog"),
                ("Free practice", self._practise, "Take any pose, and I coach it.", "bound-angle"),
            )
            figures = {slug: template.joints for slug, template in self._context.library.templates.items()}
            return [Option(label, action, note, figure=figures.get(slug)) for label, action, note, slug in choices]

        def buttons() -> list[Button]:
            privately = partial(self._context.guard.before, back=self.menu)
            history = [Button("My history", partial(privately, self._ask_consent))] if self._member else []
            cautions = Button("Cautions", partial(privately, partial(self._ask_cautions, first_time=False)))
            return [
                self._scores_button(),
                cautions,
                *history,
                Button("Sign out" if self._member else "Finish", self._context.home),
            ]

        title = self._with_name("Hello") if self._member else "Hello"
        self._context.go(Choice(title, "What would you like to do?", options, None, buttons, shape=(3, 1), size=64))

    def start(self, flow: Flow | None) -> None:
        """Start that flow, or else free practice."""
        self._practise(self._setup.steps_of(flow) if flow else None, flow)

    def _practise(self, steps: Sequence[Step] | None = None, flow: Flow | None = None) -> None:
        context, practice = self._context, Practice(self._setup, steps)
        log = SessionLog(practice, context.worker, self._member, flow.slug if flow else None)
        practising: Practising = Practising(context, practice, log, lambda: self._show_summary(practising.run, log))
        context.on_confirmed = log.claim
        context.voice.prepare(phrases_of(steps or ()))
        practising.show(self._hide_scores)

    def _ask_cautions(self, first_time: bool) -> None:
        about = "Poses are softened or swapped to suit. This is never spoken, or shown again."
        if not first_time:
            about = "Your last answer is not shown. To replace it, tick all that apply."
        back, keep = (self._context.home, None) if first_time else (self.menu, self.menu)
        self._context.go(checklist("Anything to be careful of?", about, self._take_cautions, back, keep=keep))

    def _ask_new_cautions(self) -> None:
        """Ask only about the cautions that their last checklist lacked, since their ticks are never shown again."""

        def done(more: frozenset[Caution]) -> None:
            self._take_cautions(self._setup.cautions | more)

        title, about = "Some new cautions", "Tick any to be careful of. Your earlier answer is kept, and not shown."
        self._context.go(checklist(title, about, done, self._context.home, offered=self._unasked))

    def _take_cautions(self, cautions: frozenset[Caution]) -> None:
        self._setup, self._unasked = replace(self._setup, cautions=cautions), frozenset()
        self._remember_cautions()
        self.menu()

    def _remember_cautions(self) -> None:
        if (member := self._member) and not self._unasked:
            cautions = self._setup.cautions
            self._context.worker.keep(lambda store: store.members.set_cautions(member, cautions))

    def _ask_consent(self) -> None:
        def answered(member: Member) -> None:
            self._member = member
            self._remember_cautions()
            self.menu()

        assert self._member
        ask_consent(self._context, self._member, answered)

    def _choose_flow(self) -> None:
        options = []
        for flow in self._context.library.offered_flows:
            if is_worth_offering(flow, steps := self._setup.steps_of(flow)):
                note, figure = f"{max(minutes(steps), 1):.0f} min. {flow.about}", steps[len(steps) // 2].pose.slug
                options.append(
                    Option(flow.name, partial(self.start, flow), note, figure=self._setup.templates[figure].joints)
                )
        about = (
            "Once it starts, it needs no touch. Keep a chair, a blanket, a bolster and blocks nearby."
            if options
            else "No flow suits you just now. Try a single pose."
        )
        self._context.go(Choice("Choose a flow", about, lambda: options, self.menu, shape=(2, 3), size=50))

    def _choose_pose(self) -> None:
        setup, options = self._setup, []
        for slug, template in setup.templates.items():
            if suitable_pose(slug, setup.poses, setup.cautions, setup.level) is template.pose:
                steps = steps_for(template.pose, _REST_S if template.pose.rest else _POSE_S, setup.cautions)
                options.append(Option(template.pose.name, partial(self._practise, steps), figure=template.joints))
        about = "An instructor can open up harder ones." if setup.level < TOP_LEVEL else ""
        self._context.go(Choice("Choose a pose", about, lambda: options, self.menu, shape=(5, 2), size=38))

    def _show_summary(self, run: PracticeRun, log: SessionLog) -> None:
        """Show the summary. Someone who has walked away is signed out, so that their results are not left up."""
        practice = run.practice
        if practice.ending is Ending.LEFT:
            self._context.home()
            return
        self._setup = replace(self._setup, left_out=self._setup.left_out | practice.left_out)
        # A pose that does not suit them is never praised, and standing about between poses is no result.
        excluded = self._setup.advised_against | ({IDLE_POSE} if practice.is_free else set())
        summary = Summary.of([hold for hold in practice.holds if hold.pose not in excluded], run.fixed, self._earlier)
        if log.session.member_id:
            self._earlier = [*self._earlier, practice.holds][-_TREND_SESSIONS:]
        if not summary.poses:
            self.menu()
            return

        def buttons() -> list[Button]:
            return [
                self._scores_button(),
                Button("Practise more", self.menu),
                Button("Finish", self._context.home, "main"),
            ]

        title, length = self._with_name("Well done"), practice.active_s / 60
        self._context.go(
            SummaryPage(title, summary, self._setup.poses, length, log.rate, lambda: self._hide_scores, buttons)
        )

    def _scores_button(self) -> Button:
        def toggle() -> None:
            hide = self._hide_scores = not self._hide_scores
            if (member := self._member) and member.consented:
                self._context.worker.keep(lambda store: store.members.set_hide_scores(member, hide))

        return Button("Show scores" if self._hide_scores else "Hide scores", toggle)

    def _with_name(self, words: str) -> str:
        name = self._member.name if self._member else ""
        return f"{words}, {name}" if name and can_write(name) else words
