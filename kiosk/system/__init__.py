"""Small services with no knowledge of yoga: files, logs, typed text and the ONNX runtime."""
