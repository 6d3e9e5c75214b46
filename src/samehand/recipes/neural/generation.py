"""Replies from a chat model on this machine."""

from functools import lru_cache
from typing import Any

import transformers

from samehand.errors import SamehandError
from samehand.recipes.neural.devices import choose_device
from samehand.recipes.neural.transformer import load_pretrained, quietly


def generate(name: str, device: str, messages: list[dict[str, str]], tokens: int) -> str | None:
    """None if the messages are too long for the model."""
    network, tokenizer = _loaded(name, device)
    inputs = tokenizer.apply_chat_template(
        messages, add_generation_prompt=True, return_tensors="pt", return_dict=True
    ).to(network.device)
    start = inputs["input_ids"].shape[1]
    if start + tokens > getattr(network.config, "max_position_embeddings", start + tokens):
        return None
    with quietly():
        output = network.generate(**inputs, max_new_tokens=tokens, do_sample=False)
    return tokenizer.decode(output[0, start:], skip_special_tokens=True)


@lru_cache(1)
def _loaded(name: str, device: str) -> tuple[Any, Any]:
    network, tokenizer = load_pretrained(name, transformers.AutoModelForCausalLM)
    if not tokenizer.chat_template:
        raise SamehandError(f"{name} is not a chat model.\nName an instruction-tuned one.")
    return network.to(choose_device(device)), tokenizer
