"""A chat with an OpenAI-compatible server. Only here does text leave kgstore.

It sets neither a temperature nor a limit of tokens. OpenAI's reasoning models refuse `temperature`
and `max_tokens`, Ollama has no `max_completion_tokens`, and vLLM refuses a limit that its context
cannot hold. The reader closes the stream when it has had enough.
"""

import json
import os
import re
import time
from collections.abc import Generator, Iterator, Sequence
from typing import Any, NamedTuple

import openai

from kgstore.core.errors import SetupError, brief

SECONDS, RETRIES, WHOLE_SECONDS = 120.0, 3, 600.0
"""For the next piece of a reply; and for all of it."""
STOP = "stop"
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|maximum model length|too long", re.I)
_NO_STREAM = re.compile(r"\bstream(?:ing|_options)?\b", re.IGNORECASE)
_NO_SYSTEM = re.compile(r"system role|support '?system|roles must alternate", re.IGNORECASE)
_REFUSED = 400, 422, 500  # llama.cpp reports a template's refusal as its own failure


class Piece(NamedTuple):
    text: str = ""
    finish: str | None = None
    """Why the reply ended."""
    prompt_tokens: int | None = None
    """How many the server says that it read."""


class TooLongError(SetupError):
    """The prompt does not fit the model's context."""


class UnusableError(Exception):
    """What is wrong with a reply."""


def chat(model: str, turns: Sequence[tuple[str, str]]) -> Generator[Piece, None, None]:
    """The reply as it comes, without the reasoning that the server sets apart. Each turn is a role
    and a text."""
    url, key = os.environ.get("OPENAI_BASE_URL"), os.environ.get("OPENAI_API_KEY")
    if not url and not key:
        raise SetupError("--llm needs a server. Set OPENAI_BASE_URL, OPENAI_API_KEY or both.")
    ends = time.monotonic() + WHOLE_SECONDS
    try:
        # A local server needs no key, but the client insists on one.
        with openai.OpenAI(
            base_url=url or None, api_key=key or "none", timeout=SECONDS, max_retries=RETRIES
        ) as client:
            for piece in _pieces(_begun(client, model, turns)):
                yield piece
                if time.monotonic() > ends:
                    yield Piece(finish="time")
                    return
    except openai.APITimeoutError as error:
        raise SetupError(
            f"{model} did not reply in {SECONDS:g} s. Try a smaller model, or a lower --llm-budget."
        ) from error
    except openai.APIConnectionError as error:
        raise SetupError(
            f"Could not reach {model}: {brief(error)}\nCheck OPENAI_BASE_URL, and the server."
        ) from error
    except openai.APIError as error:
        raise _explained(error, model, key) from error
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise UnusableError("it is no chat completion") from error


def _begun(client: openai.OpenAI, model: str, turns: Sequence[tuple[str, str]]) -> Any:
    """It asks again without a stream, or without a system message, if the model takes none."""
    streaming: dict[str, Any] = {"stream": True, "stream_options": {"include_usage": True}}
    while True:
        messages: Any = [{"role": role, "content": said} for role, said in turns]
        try:
            return client.chat.completions.create(model=model, messages=messages, **streaming)
        except openai.APIStatusError as error:
            said = str(error.body) if error.status_code in _REFUSED else ""
            if streaming and _NO_STREAM.search(said):
                streaming = {}
            elif turns[0][0] == "system" and _NO_SYSTEM.search(said):
                turns = [("user", f"{turns[0][1]}\n\n{turns[1][1]}"), *turns[2:]]
            else:
                raise


def _pieces(reply: Any) -> Iterator[Piece]:
    if not isinstance(reply, openai.Stream):
        yield _piece(reply.to_dict(warnings=False), "message")
        return
    with reply:
        if "event-stream" not in reply.response.headers.get("content-type", ""):
            yield _piece(json.loads(reply.response.read()), "message")
            return
        for chunk in reply:
            yield _piece(chunk.to_dict(warnings=False), "delta")


def _piece(reply: dict[str, Any], part: str) -> Piece:
    tokens = (reply.get("usage") or {}).get("prompt_tokens")
    if part == "delta" and not reply.get("choices"):
        return Piece(prompt_tokens=tokens and int(tokens))
    choice = reply["choices"][0]
    said = choice.get(part) or {}
    if said.get("refusal"):
        raise UnusableError("the model refused to answer")
    text = (said.get("content") or "").encode(errors="replace").decode()  # no lone surrogate
    finish = choice.get("finish_reason") or (STOP if part == "message" else None)
    return Piece(text, finish, tokens and int(tokens))


def _explained(error: openai.APIError, model: str, key: str | None) -> SetupError:
    """An error in the middle of a stream has no status."""
    status, body = getattr(error, "status_code", None), error.body
    said = str(body.get("message", body) if isinstance(body, dict) else body or error.message)
    said = " ".join(said.replace(key or "\0", "…").split())[:300]
    cause = f"The server of {model} answered {status or 'with an error'}: {said}\n"
    if "insufficient_quota" in (error.code, error.type) or status == 402:
        fix = "The account is out of credit, so waiting will not help. Check its plan and billing."
    elif status == 413 or _TOO_LONG.search(f"{error.code} {error.type} {said}"):
        return TooLongError(f"{cause}Give the model a larger context, or lower --llm-budget.")
    elif status == 429:
        fix = "Wait, and ask again."
    elif status in (401, 403):
        fix = "Check OPENAI_API_KEY, and that it may use this model."
    elif status == 404:
        fix = "Check that the server has this --llm, and that OPENAI_BASE_URL ends in /v1."
    elif status and status < 500:
        fix = "Check that --llm names a chat model."
    else:
        fix = "See the server's log, and ask again."
    return SetupError(cause + fix)
