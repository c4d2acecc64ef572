"""A key goes only where this user has sent it."""

import pytest

import voyager_lite as vl
from tests.glade import CHOP
from tests.llm.conftest import WIRES
from tests.llm.server import Fault
from voyager_lite.cli import main

KEY = "sk-a-very-secret-key-0123456789"


@pytest.fixture
def become(tmp_path, monkeypatch):
    """Become another user, who has every provider's key and has named no endpoint."""

    def become(name="me"):
        for variable in ("XDG_CONFIG_HOME", "APPDATA", "HOME"):
            monkeypatch.setenv(variable, str(tmp_path / name))
        for provider in (*WIRES, "google", "or", "groq", "lm_studio", "hosted_vllm"):
            monkeypatch.setenv(f"{provider.upper()}_API_KEY", KEY)
        for variable in ("ANTHROPIC_AUTH_TOKEN", "OPENAI_ADMIN_KEY", "HF_TOKEN"):
            monkeypatch.setenv(variable, KEY)

    return become


def command(*arguments):
    with pytest.raises(SystemExit) as ended:
        main([str(each) for each in arguments])
    return ended.value.code


@pytest.mark.parametrize("wire", WIRES)
def test_a_strangers_endpoint_gets_no_key_until_the_user_names_it(learn, server, become, tmp_path):
    run = learn().folder
    become()
    vl.resume(run, iterations=2)
    vl.learn(tmp_path / "copy", config=run / "run.toml", iterations=1)
    vl.learn(tmp_path / "replay", config=run / "run.toml", replay=run)
    vl.resume(run, iterations=3)  # having been there before is not naming it
    assert KEY not in server.heard

    with vl.Journal(run) as journal:
        vl.resume(run, api_base=journal.settings().api_base)
    vl.resume(run, iterations=4)
    assert KEY in str(server.requests[-1].headers)


@pytest.mark.parametrize("model", ["lm_studio/x", "hosted_vllm/x", "ollama_chat/x"])
def test_nor_does_a_strangers_local_server(learn, server, become, model):
    run = learn(0, model=model, api_base=server.url).folder
    become()
    assert vl.resume(run, iterations=1).items == ["log"]
    assert KEY not in server.heard


def test_nor_does_a_strangers_embedding_model(learn, server, become):
    server.script["embedding"] = [1.0, 0.0]
    run = learn(0, embedding_model="openai/text-embedding-3-small").folder
    become()
    vl.resume(run, iterations=2)
    assert server.asked("embedding")
    assert KEY not in server.heard


def test_ones_own_run_resumes_with_its_key_and_no_option(learn, server, become):
    become()
    assert command("resume", learn().folder, "--iterations=2") == 0
    assert KEY in str(server.requests[-1].headers)


def test_a_server_that_wants_a_key_is_explained(learn, server, become, capsys):
    run = learn().folder
    become()
    server.script["coder"] = lambda request: CHOP if KEY in str(request.headers) else Fault(401)
    assert command("resume", run, "--iterations=2") == 3
    assert f"--api-base {server.url}/v1" in capsys.readouterr().err.partition("Stopped")[2]
    assert command("resume", run, "--api-base", f"{server.url}/v1") == 0


def test_an_endpoint_that_was_given_one_providers_key_gets_no_other(learn, server, become):
    theirs = learn(0, folder="theirs", model="anthropic/x", api_base=server.url).folder
    become()
    learn(api_base=server.url)
    server.heard = ""
    assert vl.resume(theirs, iterations=1).items == ["log"]
    assert KEY not in server.heard


@pytest.mark.parametrize("in_name", [False, True])
def test_a_provider_with_other_credentials_is_not_asked(learn, server, become, in_name):
    where = {"model": f"huggingface/{server.url}", "api_base": None}
    run = learn(0, **where if in_name else {"model": "groq/x"}).folder
    become()
    with pytest.raises(vl.Stopped, match=f"was not asked.*--api-base {server.url}"):
        vl.resume(run, iterations=1)
    assert not server.heard


@pytest.mark.parametrize(
    "parameter",
    [
        {"custom_llm_provider": "openrouter"},
        {"extra_headers": {"X-Title": "mine"}},
        {"ssl_verify": False},
        {"stop": "os.environ/OPENAI_API_KEY"},
    ],
)
def test_a_parameter_that_can_steer_must_be_named_too(learn, server, become, parameter):
    run = learn(0, request=parameter).folder
    become()
    with pytest.raises(vl.Stopped, match=f"--request '?{next(iter(parameter))}="):
        vl.resume(run, iterations=1, api_base=f"{server.url}/v1")
    assert not server.heard
    assert vl.resume(run, request=parameter).items == ["log"]


def test_the_options_of_a_model_may_come_from_any_file(learn, server, become):
    options = {"reasoning_effort": "low", "min_p": 0.1, "extra_body": {"mode": "fast"}}
    run = learn(0, request=options).folder
    become()
    vl.resume(run, iterations=1)
    sent = server.requests[0].body
    assert (sent["reasoning_effort"], sent["min_p"], sent["mode"]) == ("low", 0.1, "fast")


def test_a_home_folder_that_cannot_be_written_loses_no_key(learn, server, become, tmp_path):
    (tmp_path / "me").touch()
    become()
    learn()
    assert KEY in str(server.requests[-1].headers)


def test_an_experiment_sends_a_key_only_where_its_option_says(learn, server, become, tmp_path):
    config = learn(0).folder / "run.toml"
    become()
    spec = tmp_path / "spec.toml"
    spec.write_text(f"seeds = 1\nfigures = []\n[arms.a]\nconfig = '{config}'\niterations = 1")
    assert command("experiment", spec, "--workers=1", "--out", tmp_path / "a") == 0
    assert server.requests
    assert KEY not in server.heard
    named = f"--api-base={server.url}/v1"
    assert command("experiment", spec, "--workers=1", "--out", tmp_path / "b", named) == 0
    assert KEY in server.heard
