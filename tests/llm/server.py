"""A model on loopback that speaks four wire formats (OpenRouter's is OpenAI's), from a script."""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

#: How each role's system message begins.
OPENINGS = {
    "You choose": "curriculum",
    "You write": "coder",
    "You review": "critic",
    "You describe": "describer",
    "You split": "planner",
    "You plan": "initializer",
}


@dataclass(frozen=True)
class Fault:
    status: int
    message: str = "something is wrong"
    headers: dict[str, str] = field(default_factory=dict)
    #: More fields of the error.
    details: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Raw:
    """A whole body, and its status."""

    body: dict
    status: int = 200


@dataclass(frozen=True)
class CutOff:
    text: str


#: A reply with no choices, or no content blocks.
NOTHING = object()


@dataclass(frozen=True)
class Request:
    role: str
    system: str
    user: str
    body: dict
    headers: dict[str, str]


def in_turn(*replies: object) -> Callable[[Request], object]:
    """One reply after another, and then the last for ever."""
    left = list(replies)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]


class Server(ThreadingHTTPServer):
    """`script` gives each role a reply, or a function from a request to one."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script: dict[str, object] = {}
        self.requests: list[Request] = []
        self.lookups = 0
        #: The path and the headers of every request, look-ups included.
        self.heard = ""
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, *_: object) -> None:
        """A client that timed out has hung up."""

    def asked(self, role: str) -> list[Request]:
        return [request for request in self.requests if request.role == role]


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.heard += f"{self.path}\n{self.headers}"
        if self.path.endswith("/api/show"):  # litellm asks Ollama about the model
            self.server.lookups += 1
            self._send(200, {}, {})
            return
        if "input" in body:
            role, system, user, shape = "embedding", "", body["input"][0], _embedding
        else:
            system, user = map(_text, _messages(body))
            role = next((r for start, r in OPENINGS.items() if system.startswith(start)), "other")
            shape = next(s for end, s in _SHAPES.items() if self.path.endswith(end))
        request = Request(role, system, user, body, {k.lower(): v for k, v in self.headers.items()})
        self.server.requests.append(request)
        reply = self.server.script.get(role, "")
        reply = reply(request) if callable(reply) else reply
        if isinstance(reply, Fault):
            error = {"type": "error", "message": reply.message, **reply.details}
            self._send(reply.status, {"type": "error", "error": error}, reply.headers)
        elif isinstance(reply, Raw):
            self._send(reply.status, reply.body, {})
        else:
            text = reply.text if isinstance(reply, CutOff) else reply
            usage = (len(system + user) // 4, len(str(text)) // 4)
            self._send(200, shape(text, isinstance(reply, CutOff), *usage), {}, body.get("model"))

    def _send(self, status: int, body: dict, headers: dict[str, str], model: str = "") -> None:
        data = json.dumps({"id": "1", "model": model, **body}).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_: object) -> None:
        pass


def _messages(body: dict) -> tuple[str | list[dict], str | list[dict]]:
    """The system message and the user's."""
    if "contents" in body:
        return body["system_instruction"]["parts"], body["contents"][-1]["parts"]
    return body.get("system") or body["messages"][0]["content"], body["messages"][-1]["content"]


def _text(content: str | list[dict]) -> str:
    return content if isinstance(content, str) else content[0]["text"]


def _openai(text: object, cut_off: bool, prompt: int, reply: int) -> dict:
    message = {"role": "assistant", "content": text}
    choice = {"index": 0, "message": message, "finish_reason": "length" if cut_off else "stop"}
    usage = {"prompt_tokens": prompt, "completion_tokens": reply, "total_tokens": prompt + reply}
    choices = [] if text is NOTHING else [choice]
    return {"object": "chat.completion", "created": 0, "choices": choices, "usage": usage}


def _anthropic(text: object, cut_off: bool, prompt: int, reply: int) -> dict:
    return {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "text", "text": text}] if isinstance(text, str) else [],
        "stop_reason": "max_tokens" if cut_off else "end_turn",
        "usage": {"input_tokens": prompt, "output_tokens": reply},
    }


def _gemini(text: object, cut_off: bool, prompt: int, reply: int) -> dict:
    content = {"role": "model", "parts": [{"text": text}] if isinstance(text, str) else []}
    usage = {"promptTokenCount": prompt, "candidatesTokenCount": reply}
    return {
        "candidates": [{"content": content, "finishReason": "MAX_TOKENS" if cut_off else "STOP"}],
        "usageMetadata": usage | {"totalTokenCount": prompt + reply},
    }


def _ollama(text: object, cut_off: bool, prompt: int, reply: int) -> dict:
    return {
        "message": {"role": "assistant", "content": text if isinstance(text, str) else ""},
        "done_reason": "length" if cut_off else "stop",
        "prompt_eval_count": prompt,
        "eval_count": reply,
    }


_SHAPES = {
    "/chat/completions": _openai,
    "/messages": _anthropic,
    ":generateContent": _gemini,
    "/api/chat": _ollama,
}


def _embedding(vector: object, cut_off: bool, prompt: int, reply: int) -> dict:
    data = [{"object": "embedding", "index": 0, "embedding": vector}]
    return {
        "object": "list",
        "data": data,
        "usage": {"prompt_tokens": prompt, "total_tokens": prompt},
    }
