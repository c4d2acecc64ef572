"""Sending API keys only to endpoints, and running only plug-ins, that this user has named.

A run folder, a config file or a spec may be untrusted. So anything in it that can redirect a
request (an address, or a parameter that is not a plain model option) is trusted only after this
user has given it as a command-line option or keyword argument. Those choices are recorded outside
any run folder.
"""

import hashlib
import json
import os.path
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from typer import get_app_dir

from voyager_lite.llm.client import litellm
from voyager_lite.settings import Settings

#: Parameters whose text litellm only copies into the request's body.
_MODEL_OPTIONS = (
    *("reasoning_effort", "reasoning", "thinking", "verbosity", "output_config", "stop"),
    *("response_format", "logit_bias", "service_tier", "provider", "chat_template_kwargs"),
    *("safety_settings", "keep_alive", "extra_body"),
)
#: Records that could not be saved, as in a read-only home folder. They last for this process.
_unwritten: set[Path] = set()


def remember(settings: Settings, given: Mapping[str, Any]) -> None:
    """Record what the user has named. `given` holds the settings that came from no file."""
    address = given.get("api_base")
    named = [_destination(model, address) for model in settings.models_used() if address]
    if model := given.get("model"):
        named += [_destination(model, each) for each in _address_in(model)]
    named += [["parameter", *item] for item in (given.get("request") or {}).items()]
    for each in named:
        record(each)


def record(named: list[object]) -> None:
    if not is_recorded(named):
        path = _record_of(named)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(named) + "\n", encoding="utf-8")
        except OSError:
            _unwritten.add(path)


def unnamed_address(model: str, settings: Settings) -> str | None:
    """The address of the model's requests if the user has never named it for this provider."""
    addresses = filter(None, [settings.api_base, *_address_in(model)])
    return next((each for each in addresses if not is_recorded(_destination(model, each))), None)


def unnamed_parameters(settings: Settings) -> Iterator[str]:
    """As NAME=VALUE, the parameters that might steer a request and that only a file has named."""
    for name, value in settings.request.items():
        if _might_steer(name, value) and not is_recorded(["parameter", name, value]):
            yield f"{name}={json.dumps(value)}"


def is_named(settings: Settings) -> bool:
    """Whether the user has named every address and risky parameter in the settings."""
    addresses = (unnamed_address(model, settings) for model in settings.models_used())
    return not any(addresses) and not any(unnamed_parameters(settings))


def _might_steer(name: str, value: object) -> bool:
    """Whether a parameter might be an address, a header, a file name or a logging service."""
    text = json.dumps(value)
    if "://" in text or "os.environ/" in text:
        return True
    if name in _MODEL_OPTIONS:
        return False
    return '"' in text or name in litellm().all_litellm_params


def _address_in(model: str) -> list[str]:
    """Some providers take an address in place of a model's name."""
    return re.findall(r"https?://.*", model, re.I | re.S)


def _destination(model: str, address: str) -> list[object]:
    """An endpoint's record. Trust is per provider, so one provider's key does not imply others."""
    return ["endpoint", model.partition("/")[0], address.rstrip("/")]


def _record_of(named: list[object]) -> Path:
    """The file for one record. Separate files let concurrent runs write without a lock."""
    digest = hashlib.sha256(json.dumps(named, sort_keys=True).encode()).hexdigest()
    return Path(get_app_dir("voyager-lite"), "trusted", f"{digest[:32]}.json")


def is_recorded(named: list[object]) -> bool:
    path = _record_of(named)
    return path in _unwritten or os.path.exists(path)  # noqa: PTH110 (pathlib raises if denied)
