import numpy as np
import pytest
import torch

from gcn.metrics import Confusion, best_temperature, calibration_error
from gcn.training import Schedule, train
from kiosk.training.saving import CheckpointFile


def fit_line(checkpoint=None, stop_at=None):
    torch.manual_seed(0)
    model = torch.nn.Linear(1, 1)

    def loss(size):
        x = torch.randn(size, 1)
        return (model(x) - 3 * x).square().mean()

    reports = []
    for done, _ in train(model, loss, Schedule(700, 4, 0.02, 0), 1, checkpoint and CheckpointFile(checkpoint)):
        reports.append(done)
        if done == stop_at:
            break
    return model.weight.item(), reports


def test_a_stopped_run_goes_on_to_the_same_weights(tmp_path):
    whole, _ = fit_line()
    fit_line(tmp_path / "run", stop_at=550)
    resumed, reports = fit_line(tmp_path / "run")
    assert whole == pytest.approx(3, abs=0.05)
    assert (resumed, reports[0]) == (whole, 550)


def test_rates_count_a_missed_person_as_wrong():
    rates = Confusion.of(np.array([0, 0, 0, 1, 1]), np.array([0, 1, -1, 1, 1]), 2).rates()
    assert rates["sensitivity"] == pytest.approx([1 / 3, 1])
    assert rates["specificity"] == pytest.approx([1, 2 / 3])
    assert rates["precision"] == pytest.approx([1, 2 / 3])
    assert rates["accuracy"] == pytest.approx([3 / 5, 4 / 5])


def test_an_overconfident_classifier_is_cooled():
    truth = np.array([0] * 8 + [1] * 2)
    assert calibration_error(np.full(10, 0.95), truth == 0) == pytest.approx(0.15)
    assert best_temperature(np.tile([16 / 17, 1 / 17], (10, 1)), truth) == pytest.approx(2, abs=0.01)
