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
from kiosk.journeys.cautions import checklist
from kiosk.journeys.checking import Checking
from kiosk.journeys.desk import Desk
from kiosk.screen.canvas import Button
from kiosk.screen.pages.choice import Choice, Option
from kiosk.screen.pages.entry import Keyboard
from kiosk.screen.pages.practising import Practising
from kiosk.screen.pages.taking import Taking
from kiosk.screen.pages.workbench import Replay
from kiosk.store.database import writing
from kiosk.store.templates import Templates
from poses.editing import RefusedEdit, edited
from poses.reference import RefusedTake, steadiest_part
from poses.skeleton import Skeleton
from poses.suggesting import facing_of, likest
from poses.template import LONGEST_SENTENCE, Pose, Template

_WORDS = {"enter": "Way in", "leave": "Way out", "easier": "Easier form"}
_CAUTIONS = {"skip": "Who should leave it out?", "care": "Who should take the easier form?"}


class Drafting:
    def __init__(
        self, desk: Desk, publisher: str, pose: Pose, known: Mapping[str, Template], back: Callable[..., object]
    ) -> None:
        """`known` is the newest template of each pose. `back` may be given a line to show."""
        self._desk, self._publisher, self._pose, self._known, self._back = desk, publisher, pose, known, back
        self._draft = self._stored = known.get(pose.slug)

    @property
    def draft(self) -> Template:
        assert self._draft
        return self._draft

    def begin(self) -> None:
        self._desk.on_leaving = self._keep_draft
        self._bench() if self._draft else self._record()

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
            Button("Words", self._words),
            Button(f"Level {pose.level} of 3", self._next_level),
            Button("Cautions", partial(self._cautions, "skip")),
        ]
        lacks = [
            *["It has no checks, so it will be timed but not scored."] * (not pose.checks and not pose.rest),
            *["It has no words for the way in."] * (not pose.enter),
            *["Guests and new members are offered only level 1."] * (pose.level > 1),
        ]
        publish = Button("Approve and publish" if self.draft.starter else "Publish", self._publish, "main")
        about = " ".join(lacks) or "Nothing changes for members until you publish."
        self._desk.go(Replay(pose.name, about, self.draft.joints, tools, publish, self._leave), message)

    def _record(self) -> None:
        recording = Recording(self._pose, self._known["mountain"].joints)
        cancel = self._bench if self._draft else self._leave
        self._desk.go(Taking(self._pose.name, recording, self._desk.voice, self._taken, cancel))

    def _taken(self, take: list[Skeleton] | None) -> None:
        def judge(_: Database) -> Template | str:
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
            self._desk.voice.say(Line.REFUSED if isinstance(result, str) else Line.TAKEN)
            if isinstance(result, Template):
                self._draft = result
                self._bench()
                return
            options = [Option("Try again", self._record, main=True)]
            page = Choice("That take can't be used", "", lambda: options, self._bench if self._draft else self._leave)
            self._desk.go(page, f"{result[0].upper()}{result[1:]}.")

        self._desk.ask(judge, show)

    def _with_borrowed_cautions(self, template: Template) -> Template:
        """Until the instructor says otherwise, a new pose is kept from whoever should take care in its likest one."""
        changes: dict[str, Any] = {} if self._stored else {"faces": facing_of(template.joints)}
        if not self._draft and (like := likest(template, self._known.values())):
            changes["skip"] = tuple(dict.fromkeys([*like[0].pose.skip, *like[0].pose.care]))
        return edited(template, changes)

    def _checks(self) -> None:
        Checking(self._desk, lambda: self.draft, self.change, self._known, self._bench).show()

    def _words(self) -> None:
        def edit(field: str) -> None:
            def done(words: str) -> None:
                if self.change(**{field: words}):
                    self._words()

            about = "Write it for the left side. Left and right swap on the other." if self._pose.two_sided else ""
            text = getattr(self.draft.pose, field)
            self._desk.go(Keyboard(_WORDS[field], about, done, self._words, LONGEST_SENTENCE, text))

        options = [
            Option(label, partial(edit, field), getattr(self.draft.pose, field) or "None yet. Touch to write it.")
            for field, label in _WORDS.items()
        ]
        self._desk.go(Choice("Words", "A flow speaks these.", lambda: options, self._bench, shape=(1, 3), size=44))

    def _next_level(self) -> None:
        self.change(level=self.draft.pose.level % 3 + 1)
        self._bench()

    def _cautions(self, field: str) -> None:
        def done(cautions: frozenset[str]) -> None:
            self.change(**{field: sorted(cautions)})
            self._cautions("care") if field == "skip" else self._bench()

        ticked = getattr(self.draft.pose, field)
        self._desk.go(checklist(_CAUTIONS[field], self.draft.pose.name, done, self._bench, ticked))

    def _try(self) -> None:
        """Nothing is stored."""

        def brief(_: Database) -> Brief:
            from kiosk.pipeline import brief_for

            return brief_for(list({**self._known, self._pose.slug: self.draft}.values()))

        def start(brief: Brief) -> None:
            practice = Practice(replace(brief, namer=brief.namer.attempting(self._pose.slug)))

            def ended() -> None:
                self._desk.home() if practice.ending is Ending.LEFT else self._bench()

            self._desk.go(Practising(practice, self._desk.voice, lambda _: None, ended, hide_scores=False))

        self._desk.voice.prepare(self.draft.pose.cues)
        self._desk.ask(brief, start)

    def _publish(self) -> None:
        def publish(db: Database) -> None:
            store, approved = Templates(db), self.draft.model_copy(update={"starter": False})
            with writing(db):
                stored = approved if approved == self._stored else store.add(approved)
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
        if (draft := self._draft) and draft != self._stored:
            self._desk.recorder.keep(lambda db: Templates(db).add(draft))
