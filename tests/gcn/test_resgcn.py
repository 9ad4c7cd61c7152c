import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from gcn.blocks import Block, PartAtt
from gcn.exporting import eager
from gcn.graph import hop_adjacency
from gcn.resgcn import Design, ResGCN
from gcn.streams import Streams
from kiosk.models import loading, torch_modules
from poses.body.geometry import yaw_matrix
from poses.body.skeleton import JOINT_COUNT, Joint


def streams(joints):
    return Streams()(torch.tensor(np.broadcast_to(joints, (1, 8, JOINT_COUNT, 3)).copy()))


def test_n51_has_the_papers_size():
    assert sum(each.numel() for each in ResGCN().parameters()) == pytest.approx(1.1e6, rel=0.05)


@pytest.mark.parametrize(("bottleneck", "weights"), [(False, 589_824), (True, 69_632)])
def test_a_bottleneck_shrinks_the_temporal_block(bottleneck, weights):
    block = Block(256, 256, stride=1, bottleneck=bottleneck, residual=True)
    assert sum(each.numel() for each in block.parameters() if each.ndim > 1) == weights


def test_hops_follow_the_bones():
    reaching_wrist = hop_adjacency()[:, :, Joint.LEFT_WRIST]
    assert reaching_wrist.nonzero().tolist() == [[0, Joint.LEFT_WRIST], [1, Joint.LEFT_ELBOW], [2, Joint.LEFT_SHOULDER]]
    assert reaching_wrist.sum() == pytest.approx(1)


def test_part_attention_shares_each_channel_between_five_parts():
    attention = PartAtt(16).eval()
    shares = attention.share(attention.score(torch.randn(2, 16)))
    assert shares.shape == (2, 5, 16)
    assert torch.allclose(shares.sum(dim=1), torch.ones(2, 16))


@given(st.sampled_from(["tree", "half-moon", "corpse", "easy-twist"]), st.floats(0.5, 2), st.floats(-3, 3))
def test_the_streams_ignore_place_size_and_heading(posed, slug, size, heading_rad):
    joints = posed(slug).joints
    assert torch.allclose(streams(joints @ yaw_matrix(heading_rad).T * size + 2), streams(joints), atol=1e-4)


def test_the_streams_keep_gravity(posed):
    standing = posed("mountain").joints
    assert not torch.allclose(streams(standing[:, [0, 2, 1]] * [1, 1, -1]), streams(standing), atol=0.3)


@pytest.mark.parametrize(
    "design", [Design(streams=("bones",)), Design(part_att=False), Design(bottleneck=False), Design(residual="dense")]
)
def test_every_weight_of_an_ablation_is_used(design):
    network = ResGCN(design)
    logits, embedding = network(torch.randn(2, 8, JOINT_COUNT, 3))
    (logits.sum() + embedding.sum()).backward()
    assert all(each.grad is not None for each in network.parameters())


@pytest.mark.parametrize("name", ["resgcn", "phase_labeller", "body_fit", "detail_net"])
def test_a_shipped_graph_gives_its_torch_modules_answers(name, posed):
    rng = np.random.default_rng(0)
    inputs = {
        "resgcn": [posed("tree").joints + rng.normal(0, 0.02, (1, 8, JOINT_COUNT, 3))],
        "phase_labeller": [rng.normal(size=(1, 24, 35))],
        "detail_net": [rng.uniform(0, 255, (1, 3, 64, 48)), rng.normal(size=(1, 101))],
        "body_fit": [
            rng.uniform(2, 4, (1, 96, 96)),
            rng.uniform(-0.5, 0.5, (1, 19, 7)),
            np.array([[2.8, 1, 0.1, 1.1]]),
        ],
    }[name]
    compiled, plain = getattr(loading, name)()(*inputs), eager(getattr(torch_modules, name)())(*inputs)
    for ours, theirs in zip(compiled, plain, strict=True):
        assert ours == pytest.approx(theirs, abs=1e-3)
