"""Train the neural networks in PyTorch, and export them as arrays."""
