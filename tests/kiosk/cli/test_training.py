import pytest
import torch
from PIL import Image

from gcn.resgcn import ResGCN
from kiosk.errors import KioskError
from kiosk.models import torch_modules
from kiosk.models.body_fit import BodyFit
from kiosk.models.detail_net import DetailNet
from kiosk.models.torch_modules import load_weights
from kiosk.simulation.cast_samples import make_cast_samples
from kiosk.simulation.samples import make_samples
from kiosk.training import sample_cache
from kiosk.training.labelled_files import list_files
from kiosk.training.sample_cache import Kind


@pytest.fixture
def folder(leaning_picture, tmp_path):
    Image.fromarray(leaning_picture).save(tmp_path / "a.jpg")
    Image.new("RGB", (99, 99)).save(tmp_path / "b.jpg")
    (tmp_path / "index.csv").write_text("file,pose,family\na.jpg,warrior-2,standing\nb.jpg,corpse,supine\n")
    return tmp_path


@pytest.fixture(scope="module")
def rendered():
    return {Kind.FRAMES: list(make_samples(0, 30)), Kind.CASTS: list(make_cast_samples(0, 2))}


@pytest.fixture
def small_shard(rendered, tmp_path, monkeypatch):
    """The cache holds one shard of each kind, of real samples but fewer."""
    monkeypatch.setattr(sample_cache, "shards_folder", lambda kind=Kind.FRAMES: tmp_path / kind)
    monkeypatch.setattr(sample_cache, "SHARD_FRAMES", 30)
    for kind, rows in rendered.items():
        sample_cache.save_shard(sample_cache.shard_paths(tmp_path / kind, range(1))[0], rows)


def test_evaluate_counts_a_missed_person_as_wrong_and_draws_its_pictures(cli, folder, small_shard):
    [report] = cli("evaluate", folder, "--baseline", folder, "--out", folder / "out", "--json").rows
    assert report["kiosk"]["family accuracy"] == report["k-NN"]["family accuracy"] == 0.5
    assert report["k-NN with simulated"]["no person found"] == 0.5
    assert (report["sensitivity"][0], report["sensitivity"][5]) == (1, 0)
    assert all(Image.open(folder / "out" / name).width > 500 for name in ("confusion.png", "attention.png"))


@pytest.mark.parametrize(("real", "samples"), [(True, 30), (False, 30), (True, 0)])
def test_training_is_seeded(cli, folder, small_shard, real, samples):
    weights = []
    for out in ("first", "second"):
        cli("train", *[folder] * real, "--out", folder / out, "--samples", samples, "--steps", 2, "--batch", 8)
        weights.append(load_weights(ResGCN(), folder / out / "resgcn.pt").family.weight)
    assert torch.equal(*weights) and weights[0].isfinite().all()


@pytest.mark.parametrize(("name", "module"), [("body-fit", BodyFit), ("details", DetailNet)])
def test_the_tracking_networks_train(cli, tmp_path, small_shard, name, module):
    cli("train", "--network", name, "--out", tmp_path, "--samples", 30, "--steps", 2, "--batch", 8)
    assert all(each.isfinite().all() for each in load_weights(module(), tmp_path / f"{name}.pt").state_dict().values())


def test_fine_tuning_starts_from_the_present_weights(cli, tmp_path, small_shard):
    cli("train", "--network", "body-fit", "--fine-tune", "--out", tmp_path, "--samples", 30, "--steps", 2, "--batch", 8)
    change = load_weights(BodyFit(), tmp_path / "body-fit.pt").identities - torch_modules.body_fit().identities
    assert 0 < change.abs().max() < 0.01


def test_an_index_as_a_spreadsheet_saves_it_reads_the_same(folder):
    clean = list_files(folder)
    messy = "Our photos;;\r\n\r\nFamily; Pose ;FILE\r\nStanding;Warrior 2;a.jpg\r\n;;\r\nSUPINE;Corpse;b.jpg\r\n"
    (folder / "index.csv").write_text(messy, encoding="utf-8-sig")
    assert list_files(folder) == clean


@pytest.mark.parametrize(
    ("index", "cause"),
    [("name\na.jpg\n", "no line names the columns"), ("file,pose,family\na.jpg,x,lying\n", "line 2: 'lying'")],
)
def test_a_bad_index_is_explained(folder, index, cause):
    (folder / "index.csv").write_text(index)
    with pytest.raises(KioskError, match=cause):
        list_files(folder)
