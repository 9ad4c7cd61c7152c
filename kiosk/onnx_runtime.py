"""ONNX Runtime on one thread, with its usage reports off."""

import os
from pathlib import Path
from typing import Any


def open_session(graph: bytes | Path, lean: bool = False) -> Any:
    """A `lean` one gives back its working memory after each run, and keeps no second copy of its weights."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it is read on import
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    if lean:
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
