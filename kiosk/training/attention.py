"""Reads which body parts PartAtt attends to."""

import contextlib
from collections.abc import Sequence

import numpy as np

from gcn.blocks import PartAtt
from gcn.exporting import eager
from gcn.graph import PARTS
from gcn.recogniser import classify_still
from kiosk.models import torch_modules
from kiosk.training.evaluation import Answer
from poses.body.skeleton import Array
from poses.families import FAMILIES


def attention_by_family(answers: Sequence[Answer]) -> Array:
    """PartAtt's mean weight on each body part, over its layers and channels. (families, parts); NaN with no photo."""
    found = [each for each in answers if each.skeleton and each.truth.family]
    shares: list[Array] = []
    module = torch_modules.resgcn()
    with contextlib.ExitStack() as hooks:
        for layer in module.modules():
            if isinstance(layer, PartAtt):
                hooks.enter_context(
                    layer.share.register_forward_hook(
                        lambda _layer, _inputs, share: shares.append(share[0].mean(dim=-1).numpy())
                    )
                )
        classify_still(eager(module), np.array([each.skeleton.joints for each in found if each.skeleton]))
    membership = np.array([[each.truth.family is family for each in found] for family in FAMILIES])
    with np.errstate(invalid="ignore"):
        by_photo = np.reshape(shares, (len(found), -1, len(PARTS))).mean(axis=1)
        return membership @ by_photo / membership.sum(axis=1, keepdims=True)
