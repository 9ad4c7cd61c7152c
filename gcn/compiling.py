"""Two ways to run one module on arrays: as it is, and as a graph for a runtime to fold and fuse."""

import io
import warnings

import torch
from torch import nn

from gcn.recogniser import Network
from poses.skeleton import Array


def eager(module: nn.Module) -> Network:
    device = next(module.parameters()).device

    @torch.inference_mode()
    def run(*inputs: Array) -> list[Array]:
        outputs = module(*(torch.tensor(each, dtype=torch.float32, device=device) for each in inputs))
        return [each.cpu().numpy() for each in (outputs if isinstance(outputs, tuple) else [outputs])]

    return run


def to_onnx(module: nn.Module, *shapes: tuple[int, ...]) -> bytes:
    """For inputs of exactly these shapes. It is traced, which takes a tenth of the time that `torch.export` does."""
    graph = io.BytesIO()
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        torch.onnx.export(module.eval(), tuple(map(torch.ones, shapes)), graph, dynamo=False)  # type: ignore[arg-type]
    return graph.getvalue()
