"""Ask a language model, at an endpoint that the user names or on this machine. No reply is paid for twice."""

import json
import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from scipy.special import logsumexp

from samehand.errors import SamehandError
from samehand.files import printable
from samehand.recipes.base import Estimator
from samehand.recipes.cache import opened_cache
from samehand.recipes.extras import require, require_transformers
from samehand.version import __version__

Messages = list[dict[str, str]]

# Not OPENAI_API_KEY, which would then go to whatever endpoint was named.
KEY_VARIABLE = "SAMEHAND_API_KEY"
_LONGEST_REASON = 300  # characters
_TOP_TOKENS = 20  # the most that OpenAI lists
_LEAST_LOGPROB = -30.0  # servers give -9999 for "never", which would swamp the calibration
_RESUME = "Replies so far are kept, so running it again goes on from here."


def as_data(value: object) -> str:
    """JSON, so that a passage can't close its own quotation or spell a chat template's special token."""
    return json.dumps(value, ensure_ascii=False).replace("<", "\\u003c").replace("[/", "\\u005b/")


class QuestionRefused(SamehandError):
    """The server turned one question down, as it may a text that is too long. Another may succeed."""

    def __init__(self, endpoint: str, reason: str) -> None:
        super().__init__(endpoint, reason)
        self.cause = f"{endpoint} refused the request: {reason}"

    def __str__(self) -> str:
        return f"{self.cause}\nCheck the model's name, and that the text fits its context. {_RESUME}"


class Chat(Estimator):
    """With `local`, `model` is a Hugging Face name or a folder. The key is read for each call, never kept."""

    model: str = ""
    endpoint: str = ""
    local: bool = False
    timeout: float = 120.0
    retries: int = 6
    device: str = ""

    def check(self) -> None:
        if not self.model or bool(self.endpoint) == self.local:
            raise SamehandError(
                "A language model is needed, either at an endpoint or on this machine.\n"
                "Use --set model=NAME with --set endpoint=URL or --set local=true. "
                "A saved recipe never chooses where texts are sent, so name the endpoint each time."
            )
        try:
            url = urlsplit(self.endpoint)
            plain = url.scheme in ("http", "https") and url.hostname and url.port != 0
        except ValueError:
            plain = False
        if self.endpoint and (not plain or "@" in self.endpoint or "?" in self.endpoint):
            raise SamehandError(
                "The endpoint must be a plain http or https URL, such as http://localhost:8080/v1.\n"
                f"Put any key in the environment variable {KEY_VARIABLE}."
            )

    def ask(self, messages: Messages, tokens: int, schema: dict[str, Any] | None = None) -> str:
        """The reply. An empty one is not kept, so it is asked for again. May raise `QuestionRefused`."""
        self.check()
        question = self.endpoint.rstrip("/"), self.model, messages, tokens, schema
        with opened_cache("replies") as cache:
            if (kept := cache.get(question) or b"").strip():
                return kept.decode()
            if self.local:
                require_transformers()
                from samehand.recipes.neural.generation import generate

                reply = generate(self.model, self.device, messages, tokens) or ""
            else:
                shape = {"name": "answer", "schema": schema, "strict": True}
                # Not every server takes a schema.
                formats: list[dict[str, Any]] = [
                    {"response_format": {"type": "json_schema", "json_schema": shape}}
                ] * bool(schema)
                reply = self._request(messages, tokens, [*formats, {}], _content)
            if reply.strip():
                cache.put(reply.encode("utf-8", "replace"), question)
        return reply

    def log_probabilities(self, messages: Messages, words: Sequence[str]) -> list[float] | None:
        """That the reply starts with each lower-case word; or None if the model does not say.

        May raise `QuestionRefused`.
        """
        self.check()
        question = self.endpoint.rstrip("/"), self.model, messages, "logprobs", list(words)
        with opened_cache("replies") as cache:
            if kept := cache.get(question):
                return json.loads(kept)
            if self.local:
                require_transformers()
                from samehand.recipes.neural.generation import first_word_log_probabilities

                found = first_word_log_probabilities(self.model, self.device, messages, words)
            else:
                options = {"logprobs": True, "top_logprobs": _TOP_TOKENS}
                found = self._request(messages, 1, [options], lambda choice: _first_word(choice, words))
            if found:
                cache.put(json.dumps(found).encode(), question)
        return found

    def _request[Reply](
        self, messages: Messages, tokens: int, variants: list[dict[str, Any]], read: Callable[[Any], Reply]
    ) -> Reply:
        """Each variant of the options is tried until the server accepts one."""
        openai, key = require("openai"), os.environ.get(KEY_VARIABLE, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise SamehandError(f"{KEY_VARIABLE} holds a character that no key has.\nCopy the key again.")
        # Reasoning models take neither a temperature nor max_tokens.
        caps: list[dict[str, Any]] = [
            {"max_tokens": tokens, "temperature": 0},
            {"max_completion_tokens": tokens},
        ]
        client, reasons = _client(self.endpoint, self.timeout, self.retries), []
        for options in (cap | variant for cap in caps for variant in variants):
            try:
                answer = client.chat.completions.create(model=self.model, messages=messages, **options)
                return read(answer.choices[0])
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                reasons.append(_reason(error, key))
                continue
            except openai.APITimeoutError:
                cause, remedy = f"no reply in {self.timeout:g} s", "Raise the timeout setting."
            except openai.APIConnectionError:
                cause, remedy = "cannot connect", "Check the URL, and that the server is running."
            except openai.APIStatusError as error:  # its text may quote the key, so it is not shown
                cause = f"the server answered {error.status_code}"
                remedy = {
                    **dict.fromkeys((401, 403), f"Check the key in {KEY_VARIABLE}."),
                    429: "That is its rate limit or quota: wait, or raise the retries setting.",
                }.get(error.status_code, "Check the model's name, and the URL, which usually ends in /v1.")
            except AttributeError, IndexError, TypeError, ValueError:
                cause, remedy = "the reply is no chat completion", "Check the URL, which usually ends in /v1."
            raise SamehandError(f"{self.endpoint}: {cause}.\n{remedy} {_RESUME}") from None
        raise QuestionRefused(self.endpoint, "; ".join(dict.fromkeys(reasons)))


def _content(choice: Any) -> str:
    return str(choice.message.content or "")


def _first_word(choice: Any, words: Sequence[str]) -> list[float] | None:
    """A word that is not listed is at most as likely as the last token that is."""
    content = choice.logprobs and choice.logprobs.content
    listed = (content[0].top_logprobs or []) if content else []
    found = [[top.logprob for top in listed if top.token.strip().lower() == word] for word in words]
    if len(listed) < 2 or not any(found):
        return None
    floor = min(top.logprob for top in listed)
    return [max(float(logsumexp(spellings or [floor])), _LEAST_LOGPROB) for spellings in found]


def _reason(error: Any, key: str) -> str:
    """The server's own words, without the key, which it may quote."""
    said = str(error.body.get("message", error.body) if isinstance(error.body, dict) else error.body or "")
    said = " ".join((said.replace(key, "[key]") if key else said).split())
    return f"{error.status_code} ({printable(said[:_LONGEST_REASON])})"


def _with_our_headers(request: Any) -> None:
    """The SDK adds headers from OPENAI_* variables, which are meant for OpenAI and may replace our key."""
    request.headers.clear()
    request.headers.update(
        {
            "Host": request.url.netloc.decode("ascii"),
            "Accept": "application/json",
            "Authorization": f"Bearer {os.environ.get(KEY_VARIABLE, '').strip() or 'none'}",
            "Content-Length": str(len(request.content)),
            "Content-Type": "application/json",
            "User-Agent": f"samehand/{__version__}",
        }
    )


@lru_cache(4)
def _client(endpoint: str, timeout: float, retries: int) -> Any:
    """It waits and tries again after a rate limit, a time-out or a server's fault."""
    openai = require("openai")
    # Texts go to the URL named, and no other.
    direct = openai.DefaultHttpxClient(follow_redirects=False, event_hooks={"request": [_with_our_headers]})
    return openai.OpenAI(
        base_url=endpoint, api_key="none", timeout=timeout, max_retries=retries, http_client=direct
    )
