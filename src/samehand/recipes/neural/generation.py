"""Replies, and the probabilities of their first token, from an instruction-tuned model on this machine."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import torch
import transformers

from samehand.errors import SamehandError
from samehand.recipes.neural.devices import choose_device
from samehand.recipes.neural.pretrained import model_folder, reading_model
from samehand.recipes.neural.transformer import load_pretrained, quietly


def generate(name: str, device: str, messages: list[dict[str, str]], tokens: int) -> str | None:
    """None if the messages are too long for the model."""
    network, tokenizer = _loaded(name, device)
    if (inputs := _prompt(network, tokenizer, messages, tokens)) is None:
        return None
    with quietly():
        output = network.generate(**inputs, max_new_tokens=tokens, do_sample=False)
    start = 0 if network.config.is_encoder_decoder else inputs["input_ids"].shape[1]
    return tokenizer.decode(output[0, start:], skip_special_tokens=True)


def first_word_log_probabilities(
    name: str, device: str, messages: list[dict[str, str]], words: Sequence[str]
) -> list[float] | None:
    """Of each word's first token, with or without a capital. None if the messages are too long."""
    network, tokenizer = _loaded(name, device)
    if (inputs := _prompt(network, tokenizer, messages, 1)) is None:
        return None
    with quietly():
        output = network.generate(
            **inputs, max_new_tokens=1, do_sample=False, output_logits=True, return_dict_in_generate=True
        )
    scores = torch.log_softmax(output.logits[0][0].float(), 0)

    def first_tokens(word: str) -> list[int]:
        spellings = tokenizer([word, word.capitalize()], add_special_tokens=False)["input_ids"]
        return sorted({tokens[0] for tokens in spellings})

    return [float(scores[first_tokens(word)].logsumexp(0)) for word in words]


def _prompt(network: Any, tokenizer: Any, messages: list[dict[str, str]], reply_tokens: int) -> Any:
    if tokenizer.chat_template:
        inputs = tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, return_tensors="pt", return_dict=True
        )
    else:
        inputs = tokenizer(
            "\n\n".join(message["content"] for message in messages), return_tensors="pt", verbose=False
        )
    length = inputs["input_ids"].shape[1] + reply_tokens
    fits = length <= getattr(network.config, "max_position_embeddings", length)
    return inputs.to(network.device) if fits else None


@lru_cache(1)
def _loaded(name: str, device: str) -> tuple[Any, Any]:
    with reading_model(name):
        config = transformers.AutoConfig.from_pretrained(model_folder(name), trust_remote_code=False)
    is_seq2seq = config.is_encoder_decoder  # such as Flan-T5, which takes its instructions as plain text
    head = transformers.AutoModelForSeq2SeqLM if is_seq2seq else transformers.AutoModelForCausalLM
    network, tokenizer = load_pretrained(name, head)
    if not (tokenizer.chat_template or is_seq2seq):
        raise SamehandError(f"{name} is not a chat model.\nName an instruction-tuned one.")
    return network.to(choose_device(device)), tokenizer
