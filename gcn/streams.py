"""The ResGCN's three input streams: joints, velocities and bones."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from poses.body.skeleton import PARENTS, Joint

STREAMS = ("joints", "velocities", "bones")
STREAM_CHANNELS = 6


class Streams(nn.Module):
    """Removes position, size and heading, and keeps gravity, which tells lying from standing."""

    parents: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("parents", torch.from_numpy(PARENTS), persistent=False)

    def forward(self, windows: Tensor) -> Tensor:
        """(batch, frames, joints, 3) to (streams, batch, channels, frames, joints)."""
        joints = windows - windows[:, :, Joint.PELVIS, None].mean(dim=1, keepdim=True)
        bone_m = (joints - joints[:, :, self.parents]).norm(dim=-1)
        joints = joints / (3.5 * bone_m.mean(dim=(1, 2))).clamp(min=1e-3)[:, None, None, None]
        joints = _face_forward(joints)
        bones = joints - joints[:, :, self.parents]
        steps = [functional.pad(joints[:, gap:] - joints[:, :-gap], (0, 0, 0, 0, 0, gap)) for gap in (1, 2)]
        streams = [
            [joints, joints - joints[:, :, Joint.MID_SPINE, None]],
            steps,
            [bones, (bones / (bones.norm(dim=-1, keepdim=True) + 1e-3)).acos()],
        ]
        return torch.stack([torch.cat(pair, dim=-1) for pair in streams]).permute(0, 1, 4, 2, 3)


def _face_forward(joints: Tensor) -> Tensor:
    """Turn about the vertical, so that the body's left is +x."""
    still = joints.mean(dim=1)
    left = functional.normalize(still[:, Joint.LEFT_HIP] - still[:, Joint.RIGHT_HIP], dim=-1)
    left = left + functional.normalize(still[:, Joint.LEFT_SHOULDER] - still[:, Joint.RIGHT_SHOULDER], dim=-1)
    # A body tipped onto its left side, as in half moon, has its head where its left was.
    trunk = functional.normalize(still[:, Joint.NECK] - still[:, Joint.PELVIS], dim=-1)
    left = left - left[:, 1:2] * trunk
    cos, sin = functional.normalize(left[:, ::2], dim=-1)[:, None, None].unbind(-1)
    x, y, z = joints.unbind(-1)
    return torch.stack([x * cos + z * sin, y, z * cos - x * sin], dim=-1)
