"""ONNX Runtime on one thread, with its usage reports off."""

import os
from typing import Any


def open_session(graph: bytes, keep_memory: bool = True) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it is read on import
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.enable_cpu_mem_arena, options.log_severity_level = 1, keep_memory, 4
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
