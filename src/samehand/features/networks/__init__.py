"""The neural networks, as ONNX Runtime runs them."""
