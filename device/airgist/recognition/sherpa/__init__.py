"""Model folders as sherpa-onnx publishes them, run by sherpa-onnx."""
