"""Gives cast samples, which have no colour, the landmarks that the colour network might have found in them."""

from collections.abc import Mapping

import numpy as np
import torch

from gcn.training import best_device
from poses.body.skeleton import Array, Joint

_HIPS = slice(Joint.LEFT_HIP - Joint.HEAD, Joint.LEFT_KNEE - Joint.HEAD)
# The colour network's own 3D follows about this share of a difference between two bodies.
_FOLLOWED_SHARE = 0.6
# The root mean square distance of an adult's landmarks from the hips. The colour network gives everyone one size.
_USUAL_SIZE_M = 0.55


def with_borrowed_clues(casts: Mapping[str, Array], frames: Mapping[str, Array]) -> dict[str, Array]:
    """Give each cast the colour network's mistakes in the frame whose body and view are most like its own."""
    clues, truth, scene = (frames[name][frames["present"]] for name in ("clues", "truth", "scene"))
    ours, theirs = _centred(casts["truth"]), _centred(truth)
    wanted, offered = (torch.from_numpy(each).flatten(1).to(best_device()) for each in (ours, theirs))
    donors = torch.cat([torch.cdist(some, offered).argmin(dim=1) for some in wanted.split(2048)]).cpu().numpy()
    mistakes = (clues[..., :2] - _on_plane(truth, scene))[donors]
    shape = clues[donors, :, 2:5] + _FOLLOWED_SHARE * (ours - theirs[donors])
    parts = [_on_plane(casts["truth"], casts["scene"]) + mistakes, shape, clues[donors, :, 5:]]
    return {**casts, "clues": np.concatenate(parts, axis=-1)}


def _centred(truth: Array) -> Array:
    centred = truth - truth[:, _HIPS].mean(axis=1, keepdims=True)
    return centred * _USUAL_SIZE_M / np.sqrt(3 * np.mean(centred**2, axis=(1, 2), keepdims=True))


def _on_plane(truth: Array, scene: Array) -> Array:
    return truth[..., :2] / (1 + truth[..., 2:] / scene[:, None, :1])
