"""Guards the figures for real photos, where they are present."""

from kiosk.content.starters import starter_templates
from kiosk.pipeline import make_namer
from kiosk.training.evaluation import answer, figures, kiosk_figures
from kiosk.training.labelled_files import list_files


def test_every_fifth_development_photo_is_recognised_as_well_as_it_was(real_data):
    """A fifth keeps it quick. Each bound allows two more mistakes than are made."""
    namer = make_namer(starter_templates())
    answers = [answer(file, namer) for file in list_files(real_data / "photos/dev")[::5]]
    found = figures(answers) | kiosk_figures(answers)
    print(found, len(answers))
    assert found["family accuracy"] >= 0.9 and found["pose accuracy"] >= 0.85
