"""One seeded, resumable training loop for every network, on CPU or GPU."""

import contextlib
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

_WARM_UP_SHARE = 0.04
_REPORT_STEPS = 50
_CHECKPOINT_STEPS = 500


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch: int
    rate: float
    weight_decay: float = 0.05

    def rate_at(self, step: int) -> float:
        share = step / self.steps
        return self.rate * min((step + 1) / self.steps / _WARM_UP_SHARE, 1) * (1 + math.cos(math.pi * share)) / 2


class Checkpoint(Protocol):
    """Where a run keeps its state, so that it can go on after a stop."""

    def load(self, device: torch.device) -> dict[str, Any] | None: ...

    def save(self, state: dict[str, Any]) -> None: ...


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def train(
    model: nn.Module,
    loss_of_batch: Callable[[int], Tensor],
    schedule: Schedule,
    seed: int,
    checkpoint: Checkpoint | None = None,
) -> Iterator[tuple[int, float]]:
    """AdamW on a cosine schedule. Yields the steps done and the loss, and goes on from `checkpoint` if it exists.

    `loss_of_batch` draws its own batch with torch's generator, on the model's device and without waiting for it.
    """
    device = next(model.parameters()).device
    on_gpu = device.type == "cuda"
    # On a CPU, plain attention in bfloat16 trains our short sequences a fifth faster than the fused kind.
    attention = contextlib.nullcontext if on_gpu else partial(sdpa_kernel, SDPBackend.MATH)
    torch.backends.cuda.allow_fp16_bf16_reduction_math_sdp(True)
    rate = torch.tensor(0.0, device=device)
    groups = [
        {
            "params": [each for each in model.parameters() if (each.ndim > 1) == decays],
            "weight_decay": schedule.weight_decay * decays,
        }
        for decays in (True, False)
    ]
    optimiser = torch.optim.AdamW(groups, lr=rate, betas=(0.9, 0.98), fused=True, capturable=on_gpu)
    done = 0
    if checkpoint and (saved := checkpoint.load(device)):
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["done"]
        for group in optimiser.param_groups:
            group["lr"] = rate

    def step() -> Tensor:
        optimiser.zero_grad()
        with attention():
            loss = loss_of_batch(schedule.batch)
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        return loss.detach()

    model.train()
    take_step = _as_cuda_graph(step) if on_gpu else step
    while done < schedule.steps:
        if done % _CHECKPOINT_STEPS == 0:
            torch.manual_seed(seed * 1_000_003 + done)  # so that a resumed run draws the same batches
        rate.fill_(schedule.rate_at(done))
        loss = take_step()
        done += 1
        last = done == schedule.steps
        if checkpoint and (last or done % _CHECKPOINT_STEPS == 0):
            checkpoint.save({"model": model.state_dict(), "optimiser": optimiser.state_dict(), "done": done})
        if last or done % _REPORT_STEPS == 0:
            yield done, float(loss)
    model.eval()


def _as_cuda_graph(step: Callable[[], Tensor]) -> Callable[[], Tensor]:
    """Capture a training step as a CUDA graph, and return a function that replays it.

    These networks are so small that launching kernels one by one would take most of the time.
    """
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(3):  # the rate is still zero, so these only make the buffers
            step()
    torch.cuda.current_stream().wait_stream(side)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        loss = step()

    def replay() -> Tensor:
        graph.replay()
        return loss

    return replay


def low_precision(device: torch.device) -> torch.autocast:
    """Autocast to bfloat16 on a GPU, and while training on a CPU that has it, where it is over three times as fast."""
    wanted = device.type == "cuda" or (
        torch.is_grad_enabled() and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    )
    return torch.autocast(device.type, torch.bfloat16, enabled=wanted, cache_enabled=False)
