"""Runs a torch module on arrays, or exports it as a graph that runs without torch."""

import io
import warnings

import onnx
import torch
from onnx.external_data_helper import set_external_data
from torch import nn

from gcn.recogniser import Network
from poses.body.skeleton import Array


def eager(module: nn.Module) -> Network:
    """Wrap a torch module as a function on numpy arrays."""
    device = next(module.parameters()).device

    @torch.inference_mode()
    def run(*inputs: Array) -> list[Array]:
        outputs = module(*(torch.tensor(each, dtype=torch.float32, device=device) for each in inputs))
        return [each.cpu().numpy() for each in (outputs if isinstance(outputs, tuple) else [outputs])]

    return run


def graph_without_weights(module: nn.Module, *shapes: tuple[int, ...]) -> bytes:
    """Export an ONNX graph for inputs of exactly these shapes, with named gaps for its weights.

    It scrambles the module's weights, because the exporter would merge any two that are equal.
    """
    weights = {name: each for name, each in module.state_dict().items() if each.is_floating_point()}
    for each in weights.values():
        each.uniform_(0.01, 0.1)
    traced, inputs = io.BytesIO(), tuple(map(torch.ones, shapes))
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        torch.onnx.export(module.eval(), inputs, traced, dynamo=False, do_constant_folding=False)  # type: ignore[arg-type]
    model = onnx.load_from_string(traced.getvalue())
    for tensor in model.graph.initializer:
        set_external_data(tensor, "given-on-loading")
        tensor.ClearField("raw_data")
    return model.SerializeToString()
