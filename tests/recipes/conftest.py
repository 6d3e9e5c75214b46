"""Tiny transformers built by hand, and a stand-in for a language model's server. All texts are invented."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest

from samehand import SamehandError
from samehand.recipes.extras import is_installed

COMMON = "the a of and to in it was he she we they on at by but not so , .".split()  # noqa: SIM905
PLAIN = "river stones mill geese lantern harbour orchard ferry ladder kettle".split()  # noqa: SIM905
GRAND = "whereupon notwithstanding magnificent parliament cathedrals ; ! hitherto Ottoline Brisket".split()  # noqa: SIM905


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SAMEHAND_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture(scope="session")
def voice():
    def write(grand, seed, words=30):
        rng = np.random.default_rng([grand, seed])
        return " ".join(rng.choice([*COMMON[:: 1 + grand], *(GRAND if grand else PLAIN) * 2], words)) + " ."

    return write


@pytest.fixture(scope="session")
def easy(voice):
    """Same-author pairs are both plain; the others are a plain and a grand passage."""
    labels = [int(row % 3 == 0) for row in range(72)]
    pairs = [(voice(0, row), voice(1 - same, 1000 + row)) for row, same in enumerate(labels)]
    return SimpleNamespace(X=pairs[:48], y=labels[:48], test=pairs[48:], truth=np.array(labels[48:]))


@pytest.fixture(scope="session")
def need():
    def check(*wanted):
        from samehand.recipes.nlp import lemmas, tagging

        finders = {"wordnet": lemmas.wordnet_folder, "tagger": tagging.tagger}
        for one in wanted:
            if one in finders:
                try:
                    finders[one]()
                except SamehandError as error:
                    pytest.skip(str(error))
            elif not is_installed(one):
                pytest.skip(f"needs the {one} extra")

    return check


@pytest.fixture(scope="session")
def tiny(tmp_path_factory, need):
    """The folder of an untrained one-layer model: tiny("bert"), tiny("roberta"), tiny("gpt2")."""
    root = tmp_path_factory.mktemp("models")

    def build(kind):
        need("neural")
        import tokenizers
        import torch
        import transformers

        if not (root / kind).exists():
            words = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", *COMMON, *PLAIN, *GRAND]
            splitter = tokenizers.Tokenizer(
                tokenizers.models.WordLevel({w: n for n, w in enumerate(words)}, "[UNK]")
            )
            splitter.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
            if kind != "gpt2":
                splitter.post_processor = tokenizers.processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
            tokenizer = transformers.PreTrainedTokenizerFast(
                tokenizer_object=splitter, eos_token="[SEP]", model_max_length=64
            )
            tokenizer.chat_template = "{{ messages[-1].content[:40] }}"
            tokenizer.save_pretrained(root / kind)
            sizes = {
                "hidden_size": 16,
                "num_hidden_layers": 1,
                "num_attention_heads": 2,
                "vocab_size": len(words),
            }
            options = {"bos_token_id": 3, "eos_token_id": 3} if kind == "gpt2" else {"intermediate_size": 16}
            config = transformers.AutoConfig.for_model(kind, max_position_embeddings=70, **sizes, **options)
            torch.manual_seed(0)
            transformers.AutoModel.from_config(config).save_pretrained(root / kind)
        return str(root / kind)

    return build


@pytest.fixture
def server(need):
    """Speaks OpenAI's chat protocol. `faults` are used up first.

    `reply(body)` gives the text, and `top_tokens(body)`, if set, the probabilities of its first token.
    """
    need("llm")

    def judge(body):
        grand = any(word in body["messages"][-1]["content"] for word in GRAND if word.isalpha())
        return json.dumps(
            {"clues": ["long words" if grand else "short words"], "percent_same": 20 if grand else 80}
        )

    state = SimpleNamespace(requests=[], keys=[], headers=[], faults=[], reply=judge, top_tokens=None)
    stopped = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            state.requests.append(body)
            state.keys.append(self.headers["Authorization"])
            state.headers.append(dict(self.headers))
            status = state.faults.pop(0) if state.faults else 200
            if status == "hang":
                stopped.wait()
                return
            message = {"role": "assistant", "content": state.reply(body)}
            choice = {"message": message}
            if body.get("logprobs") and state.top_tokens:
                top = [{"token": token, "logprob": np.log(p)} for token, p in state.top_tokens(body).items()]
                choice["logprobs"] = {"content": [top[0] | {"top_logprobs": top}]}
            data = json.dumps({"choices": [choice]} if status == 200 else {"error": state.keys[-1]})
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("retry-after-ms", "1")
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(data.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        state.url = f"http://127.0.0.1:{running.server_port}/v1"
        yield state
        stopped.set()
        running.shutdown()
