"""No logic rests on a sentence's words."""

import random
from dataclasses import replace

import pytest

from gcn.recogniser import classify_photo
from kiosk.capture.frame import Frame
from kiosk.coach.events import Notice
from kiosk.coach.observation import Observation
from kiosk.coach.practice_session import Command, Ending, Practice
from kiosk.content import assets
from kiosk.content.starters import starter_templates
from kiosk.models.loading import resgcn
from kiosk.pipeline import coach_setup
from poses.families import Phase
from poses.grading.arrows import correction_arrow
from poses.recognition.network_outputs import Reading
from poses.results import Cue
from poses.template import SENTENCE_FIELDS


def in_nonsense(template, babble):
    pose = template.pose
    checks = tuple(check.model_copy(update={"say": check.say and babble()}) for check in pose.checks)
    words = {name: babble() for name in ("name", *SENTENCE_FIELDS) if getattr(pose, name)}
    return template.model_copy(update={"pose": pose.model_copy(update={**words, "checks": checks})})


def follow(templates, posed):
    """A member who has each pose's first fault goes through a whole flow, and pauses once. Returns what came of it."""
    setup = coach_setup(templates)
    practice = Practice(setup, setup.steps_of(assets.flows()["standing"]))
    said, arrows, bodies, doing, since_s, has_paused = [], [], {}, None, 0.0, False
    for tick in range(10_000):
        view, now_s = practice.mode.view, tick / 10
        if practice.ending:
            break
        if view.template and (view.template.pose.slug, view.side) != doing:
            doing, since_s = (view.template.pose.slug, view.side), now_s
        if doing not in bodies:
            body = posed(doing[0], assets.catalogue()[doing[0]].checks[0], 10, side=doing[1] or "left")
            bodies[doing] = replace(body, joints=body.joints - [0, 0, 2.8]), classify_photo(resgcn(), body)
        body, classification = bodies[doing]
        body = replace(body, time_s=now_s)
        reading = Reading(body, Phase.ENTERING if now_s < since_s + 1 else Phase.HOLDING, since_s, classification)
        events = practice.see(Observation(Frame(now_s), body, None, (reading,)))
        if doing[0] == "goddess" and (view.held_s or 0) > 12 and not has_paused:
            events, has_paused = events + practice.obey(Command.PAUSE) + practice.obey(Command.RESUME), True
        said += [event.text for event in events if isinstance(event, Notice | Cue)]
        for cue in (event for event in events if isinstance(event, Cue)):
            check = cue.broken_check(view.template.pose.checks)
            arrow = check and correction_arrow(check, body.joints)
            arrows.append((doing, cue.check, cue.probe, cue.joints, arrow and (arrow.joint, *arrow.direction.round(3))))
    assert practice.ending is Ending.FINISHED
    arrows = list(dict.fromkeys(arrows))  # how often a cue is repeated depends on how long sentences take to say
    return said, arrows, [(hold.pose, hold.side, hold.seen, round(hold.score, 3)) for hold in practice.holds]


@pytest.mark.parametrize("variety", [1, 1000])
def test_a_flow_in_nonsense_gives_the_same_sides_arrows_checks_and_scores(posed, monkeypatch, variety):
    """With a variety of one, every sentence is the same, so none can be told by its words."""
    _, *in_english = follow(starter_templates(), posed)
    rng = random.Random(0)

    def babble():
        return f"Zork {rng.randrange(variety)} gloop frobnitz wug blicket."

    monkeypatch.setattr(assets, "lines", {name: babble() for name in assets.lines()}.copy)
    said, *in_babble = follow([in_nonsense(template, babble) for template in starter_templates()], posed)
    arrows, holds = in_english
    assert all(text.startswith("Zork") for text in said) and in_babble == in_english
    assert len(holds) == 11 and sum(arrow is not None for *_, arrow in arrows) >= 7
