from kiosk.coach.sentence_names import Line
from kiosk.locations import default_database
from kiosk.store.store import open_store
from tests.studio import Recordings


def sign_in(studio):
    studio.touch("Instructor", "Test Instructor", *"1357", "OK")


def test_an_instructor_records_a_new_pose_and_a_member_is_graded_on_it(studio):
    sign_in(studio)
    studio.touch("New pose", *"High", "Space", "Shift", *"Plank", "Done", "Other", "Once")
    studio.wait_to_hear("Three", "standing")
    studio.wait_to_hear(Line.TAKEN.text, "plank", longest_s=20)
    assert studio.page.title == "High Plank" and "graded against your take" in studio.page.about
    studio.touch("Checks and cues", "Lift your hips in line, or lower your knees.", "Looser", "Hear every cue")
    assert studio.ear.heard[-1] == "Lift your hips in line, or lower your knees."
    studio.touch("Done", "Try it")
    studio.wait(4)
    assert studio.practice.mode.view.score > 95
    studio.touch("Stop", "Publish", "Sign out")

    studio.mat.recordings = Recordings(seed=8)  # another body, in another room
    studio.touch("Start as a guest", "None of these", "Free practice")
    studio.wait(3, None)
    studio.wait(6, "plank")
    studio.touch("Stop")
    studio.settle()
    with open_store(default_database()) as store:
        *earlier, (_, [hold]) = store.history.sessions()
        assert (len(earlier), hold.pose, hold.score > 85) == (4, "high-plank", True)
        templates = store.templates
        assert [who for *_, who in templates.publications("high-plank")] == ["Test Instructor"]
        assert "wrist" in templates.published()["high-plank"].pose.skip


def test_a_faulty_take_and_a_forbidden_cue_are_refused_and_edits_stay_a_draft(studio):
    sign_in(studio)
    studio.touch("Warrior II", "Record")
    studio.wait_to_hear(Line.REFUSED.text, "warrior leaning")
    assert "trunk-lean" in studio.page.message
    studio.touch("Back", "Checks and cues", "Reword")
    studio.page.text = ""
    studio.scan("Push your knee out.")
    assert "asks for more range" in studio.page.message
    studio.touch("Back", "Guide your front knee out, toward your little toe.")
    studio.wait(182, None)
    studio.settle()
    with open_store(default_database()) as store:
        templates = store.templates
        published, draft = templates.published()["warrior-2"], templates.latest()["warrior-2"]
    assert (published.version, draft.version, len(published.pose.checks) - len(draft.pose.checks)) == (1, 2, 1)
    assert "Instructor" in studio.labels


def test_a_twin_is_pointed_out_a_wrong_side_is_swapped_and_a_limit_loosens_only_so_far(studio):
    sign_in(studio)
    studio.touch("New pose", *"Twin", "Done", "Standing", "On each side")
    studio.wait_to_hear(Line.TAKEN.text, "warrior right")
    assert "looks like Warrior II" in studio.page.message
    studio.touch("I led with my right", "Checks and cues", "Guide your front knee out, toward your little toe.")
    studio.touch(*["Looser"] * 6)
    assert "as loose as it goes" in studio.page.message
    studio.touch("Done", "Back")
    with open_store(default_database()) as store:
        [check] = store.templates.latest()["twin"].pose.checks
    assert (check.limb, check.limit_deg) == ("left", 18)


def test_rewording_the_front_arms_cue_leaves_the_back_arms_alone(studio):
    sign_in(studio)
    studio.touch("Warrior II", "Checks and cues", "More (1 of 3)")
    row = studio.labels.index("Raise your front arm to shoulder height.")
    studio.app.context.display.buttons[row + 4][1].action()
    studio.page.text = ""
    studio.scan("Lift  your front arm.")
    assert "Lift your front arm." in studio.labels and studio.labels.count("Reword") == 5
    assert "Raise your back arm to shoulder height." in studio.labels


def test_a_wrong_pin_opens_nothing(studio):
    studio.touch("Instructor", "Test Instructor", *"2468", "OK")
    assert "not right" in studio.page.message and "New pose" not in studio.labels
