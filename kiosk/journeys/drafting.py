"""An instructor works on one pose: records it, looks it over, words it, tries it and publishes it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from sqlite_utils import Database

from kiosk.coach.activity import Brief
from kiosk.coach.lines import Line
from kiosk.coach.practice import Ending, Practice
from kiosk.coach.recording import Recording
from kiosk.coach.script import sentences
from kiosk.journeys.cautions import checklist
from kiosk.journeys.checking import Checking
from kiosk.journeys.desk import Desk
from kiosk.journeys.wording import choose_words
from kiosk.screen.canvas import Button
from kiosk.screen.pages.choice import Choice, Option
from kiosk.screen.pages.practising import Practising
from kiosk.screen.pages.taking import Taking
from kiosk.screen.pages.workbench import Replay
from kiosk.store.database import writing
from kiosk.store.templates import Templates
from poses.editing import RefusedEdit, edited
from poses.reference import RefusedTake, steadiest_part
from poses.skeleton import Skeleton
from poses.suggesting import facing_of, guessed_cautions, other_side, twin_of
from poses.template import STANDING_BY, TOP_LEVEL, Pose, Template

_CAUTIONS = {"skip": "Who should leave it out?", "care": "Who should take the easier form?"}


class Drafting:
    def __init__(
        self,
        desk: Desk,
        publisher: str,
        pose: Pose,
        known: Mapping[str, Template],
        published: Template | None,
        back: Callable[..., object],
    ) -> None:
        """`known` is the newest template of each pose. `back` may be given a line to show."""
        self._desk, self._publisher, self._pose, self._known, self._back = desk, publisher, pose, known, back
        self._draft = self._stored = known.get(pose.slug)
        self._published = published

    @property
    def draft(self) -> Template:
        assert self._draft
        return self._draft

    def begin(self) -> None:
        self._desk.on_leaving = self._keep_draft
        if self._draft:
            self._bench()
        else:
            self._record()

    def change(self, **changes: Any) -> bool:
        """If it is refused, the page says why."""
        try:
            self._draft = edited(self.draft, changes)
        except RefusedEdit as refusal:
            self._desk.complain(f"Not changed: {refusal}.")
            return False
        return True

    def _bench(self, message: str = "") -> None:
        pose = self.draft.pose
        tools = [
            Button("Record again" if self._draft is not self._stored else "Record", self._record),
            Button("Try it", self._try),
            Button("Checks and cues", self._checks),
            Button("Words", partial(choose_words, self._desk, lambda: self.draft, self.change, self._bench)),
            Button(f"Level {pose.level} of {TOP_LEVEL}", self._next_level),
            Button("Cautions", partial(self._cautions, "skip")),
        ]
        if self._published and not self.draft.says_the_same_as(self._published):
            tools.append(Button("Discard the draft", partial(self._replace, self._published)))
        elif pose.two_sided and not self._published:
            tools.append(Button("I led with my right", lambda: self._replace(other_side(self.draft))))
        publish = Button("Approve and publish" if self.draft.starter else "Publish", self._publish, "main")
        if not self._published and (twin := twin_of(self.draft, self._known.values())):
            message = message or f"This looks like {twin.pose.name}. If you publish it, free practice may name neither."
        self._desk.go(Replay(pose.name, self._standing(), self.draft.joints, tools, publish, self._leave), message)

    def _standing(self) -> str:
        pose, notes = self.draft.pose, []
        if not self.draft.says_the_same_as(self._published):
            notes.append("A draft." if self._published else "A draft, with its cautions guessed.")
        if not (pose.checks or pose.rest):
            notes.append("It has no checks, so it will be timed but not scored.")
        if not pose.enter:
            notes.append("It has no words for the way in.")
        if pose.level > 1:
            notes.append("Guests and new members are offered only level 1.")
        return " ".join(notes) or "Nothing changes for members until you publish."

    def _replace(self, template: Template) -> None:
        self._draft = template
        self._bench()

    def _record(self) -> None:
        recording = Recording(self._pose, self._known[STANDING_BY].joints)
        cancel = self._bench if self._draft else self._leave
        self._desk.go(Taking(self._pose.name, recording, self._desk.voice, self._taken, cancel))

    def _taken(self, take: list[Skeleton] | None) -> None:
        def judge() -> Template | str:
            from kiosk.takes import NO_TAKE, Judge

            # A new pose's retake starts afresh, since its first take may have been of the wrong thing.
            pose = self._draft.pose if self._draft else self._pose
            known = {**self._known, pose.slug: self.draft} if self._stored else self._known
            try:
                template = Judge(pose, known).template(steadiest_part(take)) if take else None
                return self._with_borrowed_cautions(template) if template else NO_TAKE
            except (RefusedTake, RefusedEdit) as refusal:
                return str(refusal)

        def show(result: Template | str) -> None:
            if isinstance(result, Template):
                self._desk.voice.say(Line.TAKEN)
                self._replace(result)
                return
            reason = f"{result[0].upper()}{result[1:]}."
            self._desk.voice.recite(sentences(Line.REFUSED, reason))
            back = self._bench if self._draft else self._leave
            options = [Option("Try again", self._record, main=True)]
            page = Choice("That take can't be used", "", lambda: options, back, shape=(1, 3))
            self._desk.go(page, reason)

        self._desk.work(judge, show)

    def _with_borrowed_cautions(self, template: Template) -> Template:
        changes: dict[str, Any] = {} if self._stored else {"faces": facing_of(template.joints)}
        if not self._draft:
            changes["skip"] = guessed_cautions(template, self._known.values())
        return edited(template, changes)

    def _checks(self) -> None:
        Checking(self._desk, lambda: self.draft, self.change, self._known, self._bench).show()

    def _next_level(self) -> None:
        self.change(level=self.draft.pose.level % TOP_LEVEL + 1)
        self._bench()

    def _cautions(self, field: str) -> None:
        def done(cautions: frozenset[str]) -> None:
            self.change(**{field: sorted(cautions)})
            if field == "skip":
                self._cautions("care")
            else:
                self._bench()

        ticked = getattr(self.draft.pose, field)
        self._desk.go(checklist(_CAUTIONS[field], self.draft.pose.name, done, self._bench, ticked))

    def _try(self) -> None:
        """Nothing is stored."""

        def brief() -> Brief:
            from kiosk.pipeline import brief_for

            return brief_for(list({**self._known, self._pose.slug: self.draft}.values()))

        def start(brief: Brief) -> None:
            practice = Practice(replace(brief, namer=brief.namer.attempting(self._pose.slug)))

            def ended() -> None:
                if practice.ending is Ending.LEFT:
                    self._desk.home()
                else:
                    self._bench()

            self._desk.go(Practising(practice, self._desk.voice, lambda _: None, ended, hide_scores=False))

        self._desk.voice.prepare(self.draft.pose.cues)
        self._desk.work(brief, start)

    def _publish(self) -> None:
        def publish(db: Database) -> None:
            store, approved = Templates(db), self.draft.model_copy(update={"starter": False})
            with writing(db):
                stored = (
                    self._stored if self._stored and approved.says_the_same_as(self._stored) else store.add(approved)
                )
                store.publish(stored.pose.slug, stored.version, self._publisher)

        def published(_: None) -> None:
            self._desk.on_leaving = None
            self._back(f"{self.draft.pose.name} is published.")

        self._desk.ask(publish, published)

    def _leave(self) -> None:
        self._keep_draft()
        self._desk.on_leaving = None
        self._back()

    def _keep_draft(self) -> None:
        if (draft := self._draft) and not draft.says_the_same_as(self._stored):
            self._desk.recorder.keep(lambda db: Templates(db).add(draft))
