"""Guards the figures for real photos, where they are present."""

from kiosk.content.starters import starter_templates
from kiosk.pipeline import make_namer
from kiosk.training.evaluation import answer, kiosk_metrics, metrics
from kiosk.training.labelled_files import list_files


def test_every_tenth_development_photo_is_recognised_as_well_as_it_was(real_data):
    """A tenth keeps it quick. Each bound allows two more mistakes than are made."""
    namer = make_namer(starter_templates())
    answers = [answer(file, namer) for file in list_files(real_data / "photos/dev")[::10]]
    found = metrics(answers) | kiosk_metrics(answers)
    assert found["family accuracy"] >= 0.9 and found["pose accuracy"] >= 0.78
