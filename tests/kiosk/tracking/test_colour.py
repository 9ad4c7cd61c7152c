import numpy as np
import pytest
import unearth

from kiosk.capture.frame import Frame
from kiosk.errors import KioskError
from kiosk.models import download
from kiosk.models.loading import landmarker, tracking_networks
from kiosk.tracking.search import consensus, search_photo
from kiosk.tracking.tracker import Tracker
from poses.body.skeleton import Joint


@pytest.mark.parametrize("quarters", [0, 1, 2])
def test_a_body_is_found_whichever_way_up(leaning_picture, quarters):
    upright = consensus(search_photo(landmarker(), leaning_picture))
    turned = consensus(search_photo(landmarker(), np.ascontiguousarray(np.rot90(leaning_picture, quarters))))
    spans = [np.linalg.norm(each.pixels - each.pixels[0], axis=1) for each in (upright, turned)]
    assert spans[1] == pytest.approx(spans[0], abs=10)


def test_the_skeleton_is_y_up_with_the_members_own_left(leaning_picture):
    joints = Tracker(tracking_networks())(Frame(0, leaning_picture)).skeleton.joints
    assert joints[Joint.HEAD, 1] > joints[Joint.PELVIS, 1] > joints[Joint.LEFT_ANKLE, 1]
    assert 1 < joints[Joint.LEFT_WRIST, 0] - joints[Joint.RIGHT_WRIST, 0] < 1.7


@pytest.mark.parametrize("shape", [(1, 1, 3), (300, 400, 3)])
def test_nobody_is_found_in_noise(shape):
    assert search_photo(landmarker(), np.random.default_rng(0).integers(0, 255, shape, dtype=np.uint8)) == []


def test_a_still_picture_is_looked_at_only_now_and_then(leaning_picture, monkeypatch):
    tracker, looks, locate = Tracker(tracking_networks()), [], landmarker().locate
    tracker(Frame(0, leaning_picture))
    monkeypatch.setattr(landmarker(), "locate", lambda *arguments: looks.append(1) or locate(*arguments))
    assert all(tracker(Frame(number / 30, leaning_picture)).skeleton.seen.all() for number in range(1, 61))
    assert 3 <= len(looks) <= 8


def test_no_network_for_the_first_download_is_explained(tmp_path, monkeypatch):
    def unreachable(*_):
        raise ConnectionError("Network is unreachable")

    monkeypatch.setenv("YOGA_KIOSK_MODELS", str(tmp_path))
    monkeypatch.setattr(unearth.PackageFinder, "find_best_match", unreachable)
    for name in (download.DETECTOR, download.LANDMARKER):
        (tmp_path / name).write_bytes(b"damaged")
    with pytest.raises(KioskError, match=r"Network is unreachable.*needs the internet"):
        download.fetch_landmarker()
