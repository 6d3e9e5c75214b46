"""Parts that run on PyTorch. Only `pretrained` and `embeddings` can be imported without it."""
