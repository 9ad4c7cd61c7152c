"""Opens ONNX Runtime sessions on one thread, with the runtime's usage reports off."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from poses.body.skeleton import Array


def open_session(graph: bytes | Path, weights: Mapping[str, Array] | None = None, low_memory: bool = False) -> Any:
    """Open a session on the CPU.

    `weights` fill a graph that was saved without its own.

    With `low_memory`, it gives back its working memory after each run, and keeps no second copy of its weights.
    """
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it is read on import
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    if low_memory:
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    values = {name: onnxruntime.OrtValue.ortvalue_from_numpy(each) for name, each in (weights or {}).items()}
    if values:  # the session copies them as it is made
        options.add_external_initializers(list(values), list(values.values()))
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
