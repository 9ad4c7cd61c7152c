"""An instructor works on one pose: records it, looks it over, words it, tries it and publishes it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from kiosk.app.context import AppContext
from kiosk.app.journeys.caution_checklist import checklist
from kiosk.app.journeys.edit_checks import ChecksEditor
from kiosk.app.journeys.edit_words import choose_words
from kiosk.app.journeys.practising import Practising
from kiosk.app.journeys.taking import Taking
from kiosk.coach.practice_mode import CoachSetup
from kiosk.coach.practice_session import Ending, Practice
from kiosk.coach.sentence_names import Line
from kiosk.coach.what_to_say import cues_of, sentences
from kiosk.screen.canvas import Button
from kiosk.screen.pages.choice import Choice, Option
from kiosk.screen.pages.pose_editor import Replay
from kiosk.store.store import Store
from kiosk.takes.countdown import TakeCountdown
from poses.authoring.editing import RefusedEdit, apply_edit
from poses.authoring.from_takes import RefusedTake, steadiest_part
from poses.authoring.suggestions import other_side, twin_of, with_guesses
from poses.body.skeleton import Skeleton
from poses.template import IDLE_POSE, TOP_LEVEL, Pose, Template

_CAUTION_TITLES = {"skip": "Who should leave it out?", "care": "Who should take the easier form?"}


class Versions(NamedTuple):
    """What the store has of one pose."""

    latest: Template | None = None
    published: Template | None = None
    newer_starter: Template | None = None

    @property
    def status(self) -> str:
        if self.newer_starter:
            return "A newer starter exists"
        if not (self.latest and self.latest.has_same_content(self.published)):
            return "Draft"
        return "Not yet approved" if self.latest.starter else "Published"


class PoseEditor:
    def __init__(
        self,
        context: AppContext,
        publisher: str,
        pose: Pose,
        known: Mapping[str, Template],
        versions: Versions,
        back: Callable[..., object],
    ) -> None:
        """`known` is the latest template of each pose. `back` may be given a line to show."""
        self._context, self._publisher, self._pose, self._known, self._back = context, publisher, pose, known, back
        self._draft = self._stored = versions.latest
        self._published, self._newer_starter = versions.published, versions.newer_starter

    @property
    def draft(self) -> Template:
        assert self._draft
        return self._draft

    def begin(self) -> None:
        self._context.on_leaving = self._keep_draft
        if self._draft:
            self._show_editor()
        else:
            self._record()

    def change(self, **changes: Any) -> bool:
        """Apply changes to the draft, and return whether they were accepted. If not, the page says why."""
        try:
            self._draft = apply_edit(self.draft, changes)
        except RefusedEdit as refusal:
            self._context.complain(f"Not changed: {refusal}.")
            return False
        return True

    def _show_editor(self, message: str = "") -> None:
        pose = self.draft.pose
        tools = [
            Button("Record again" if self._draft is not self._stored else "Record", self._record),
            Button("Try it", self._try_draft),
            Button("Checks and cues", self._edit_checks),
            Button("Words", partial(choose_words, self._context, lambda: self.draft, self.change, self._show_editor)),
            Button(f"Level {pose.level} of {TOP_LEVEL}", self._next_level),
            Button("Cautions", partial(self._edit_cautions, "skip")),
        ]
        if self._published and not self.draft.has_same_content(self._published):
            tools.append(Button("Discard the draft", partial(self._replace_draft, self._published)))
        elif pose.two_sided and not self._published:
            tools.append(Button("I led with my right", lambda: self._replace_draft(other_side(self.draft))))
        if self._newer_starter and not self.draft.has_same_content(self._newer_starter):
            tools.append(Button("See the newer starter", partial(self._see_starter, self._newer_starter)))
        publish = Button("Approve and publish" if self.draft.starter else "Publish", self._publish, "main")
        if not self._published and (twin := twin_of(self.draft, self._known.values())):
            message = message or f"This looks like {twin.pose.name}. If you publish it, free practice may name neither."
        self._context.go(
            Replay(pose.name, self._status_line(), self.draft.joints, tools, publish, self._leave), message
        )

    def _status_line(self) -> str:
        pose, notes = self.draft.pose, []
        if not self.draft.has_same_content(self._published):
            notes.append("A draft." if self._published else "A draft, with its cautions guessed.")
        if not (pose.checks or pose.rest):
            notes.append("It is graded against your take. Checks add your own words, and protect joints.")
        if not pose.enter:
            notes.append("It has no words for the way in.")
        if pose.care and not pose.enter_easier:
            notes.append("It has no easier way in, so members who need one are not given it.")
        if pose.level > 1:
            notes.append("Guests and new members are offered only level 1.")
        return " ".join(notes) or "Nothing changes for members until you publish."

    def _replace_draft(self, template: Template) -> None:
        self._draft = template
        self._show_editor()

    def _see_starter(self, starter: Template) -> None:
        self._keep_draft()
        self._replace_draft(starter)

    def _record(self) -> None:
        countdown = TakeCountdown(self._pose, self._known[IDLE_POSE].joints)
        Taking(self._context, countdown, self._judge_take).show(
            self._pose.name, self._show_editor if self._draft else self._leave
        )

    def _judge_take(self, take: list[Skeleton] | None) -> None:
        def judge() -> Template | str:
            from kiosk.takes.from_source import NO_TAKE, TakeJudge

            # A new pose's retake starts afresh, since its first take may have been of the wrong thing.
            pose = self._draft.pose if self._draft else self._pose
            known = {**self._known, pose.slug: self.draft} if self._stored else self._known
            try:
                template = TakeJudge(pose, known).template(steadiest_part(take)) if take else None
                return self._with_borrowed_cautions(template) if template else NO_TAKE
            except (RefusedTake, RefusedEdit) as refusal:
                return str(refusal)

        def show(result: Template | str) -> None:
            if isinstance(result, Template):
                self._context.voice.say(Line.TAKEN.text)
                self._replace_draft(result)
                return
            reason = f"{result[0].upper()}{result[1:]}."
            self._context.voice.recite(sentences(Line.REFUSED.text, reason))
            back = self._show_editor if self._draft else self._leave
            options = [Option("Try again", self._record, main=True)]
            page = Choice("That take can't be used", "", lambda: options, back, shape=(1, 3))
            self._context.go(page, reason)

        self._context.work(judge, show)

    def _with_borrowed_cautions(self, template: Template) -> Template:
        """Guess a new pose's cautions. A retake adds its own, since it may be of another shape than the first."""
        return template if self._stored else with_guesses(template, self._known.values())

    def _edit_checks(self) -> None:
        ChecksEditor(self._context, lambda: self.draft, self.change, self._known, self._show_editor).show()

    def _next_level(self) -> None:
        self.change(level=self.draft.pose.level % TOP_LEVEL + 1)
        self._show_editor()

    def _edit_cautions(self, field: str) -> None:
        def done(cautions: frozenset[str]) -> None:
            self.change(**{field: sorted(cautions)})
            if field == "skip":
                self._edit_cautions("care")
            else:
                self._show_editor()

        ticked = getattr(self.draft.pose, field)
        self._context.go(checklist(_CAUTION_TITLES[field], self.draft.pose.name, done, self._show_editor, ticked))

    def _try_draft(self) -> None:
        """Let the instructor practise the draft. Nothing is stored."""

        def setup() -> CoachSetup:
            from kiosk.pipeline import coach_setup

            return coach_setup(list({**self._known, self._pose.slug: self.draft}.values()))

        def start(setup: CoachSetup) -> None:
            practice = Practice(replace(setup, namer=setup.namer.attempting(self._pose.slug)))

            def ended() -> None:
                if practice.ending is Ending.LEFT:
                    self._context.home()
                else:
                    self._show_editor()

            Practising(self._context, practice, None, ended).show()

        self._context.voice.prepare(cues_of(self.draft.pose))
        self._context.work(setup, start)

    def _publish(self) -> None:
        def publish(store: Store) -> None:
            templates, approved = store.templates, self.draft.model_copy(update={"starter": False})
            with store.transaction():
                stored = (
                    self._stored
                    if self._stored and approved.has_same_content(self._stored)
                    else templates.add(approved)
                )
                templates.publish(stored.pose.slug, stored.version, self._publisher)

        def published(_: None) -> None:
            self._context.on_leaving = None
            self._back(f"{self.draft.pose.name} is published.")

        self._context.ask(publish, published)

    def _leave(self) -> None:
        self._keep_draft()
        self._context.on_leaving = None
        self._back()

    def _keep_draft(self) -> None:
        if (draft := self._draft) and not any(map(draft.has_same_content, (self._stored, self._newer_starter))):
            self._context.worker.keep(lambda store: store.templates.add(draft))
