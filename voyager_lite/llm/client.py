"""Importing litellm on first use, and recording what it exchanges with a server."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

#: The request fields that are not model parameters, such as the model's name and the messages.
_NOT_PARAMETERS = {
    *("model", "messages", "system", "contents", "system_instruction", "input", "instructions"),
    *("prompt", "stream", "usage"),
}
#: Fields that only nest other parameters, for the OpenAI client, Gemini, Ollama and Bedrock.
_GROUPS = ("extra_body", "generationConfig", "options", "inferenceConfig")


@cache
def litellm() -> Any:
    # Without these, importing litellm downloads prices and tokenizers, and loads any .env file.
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
    os.environ.setdefault("LITELLM_OFFLINE_MODE", "true")
    import litellm

    litellm.suppress_debug_info = True
    return litellm


@dataclass
class Exchange:
    """The raw request and response, since litellm alters parameters and rewords errors."""

    #: The request's parameters as they went to the server.
    sent: dict[str, Any] = field(default_factory=dict)
    #: The body of the response, on the routes where litellm logs it.
    received: str = ""

    def log(self, details: dict[str, Any]) -> None:
        """For litellm's `logger_fn`, which it calls before and after a request."""
        if details.get("log_event_type") == "pre_api_call":
            body = json_table(details["additional_args"].get("complete_input_dict"))
            for group in _GROUPS:
                body |= json_table(body.pop(group, None))
            self.sent = {name: body[name] for name in body if name not in _NOT_PARAMETERS}
        elif isinstance(received := details.get("original_response"), str):
            # Litellm later logs its own error in this field.
            self.received = self.received or received


def json_table(value: object) -> dict[str, Any]:
    """A dict copied from a dict or parsed from a JSON object; {} for any other value."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return dict(value) if isinstance(value, dict) else {}


def described(sent: dict[str, Any], temperature: float | None) -> str:
    """Describe the sent parameters, and say so if the requested temperature was dropped."""
    text = ", ".join(f"{name}={json.dumps(value)}" for name, value in sent.items())
    if temperature is not None and "temperature" not in sent:
        return f"{text}, and no temperature, which this model does not take"
    return text
