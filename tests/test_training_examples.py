"""Other libraries, on what we give them. Each test skips unless its library is installed."""

import json
import os
import runpy
import socket
import threading
from pathlib import Path

import pytest

from tests import glade
from voyager_lite.dataset.rows import write_dataset

EXAMPLES = Path(__file__).parents[1] / "examples"
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # TRL reports each trainer that is made


@pytest.fixture
def tiny_model(tmp_path):
    """An untrained model of one small layer, with a real tokenizer and chat template."""
    pytest.importorskip("trl")
    from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "head_dim": 8}
    config = AutoConfig.from_pretrained(
        MODEL, num_attention_heads=1, num_key_value_heads=1, **sizes
    )
    AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path / "tiny")
    AutoTokenizer.from_pretrained(MODEL).save_pretrained(tmp_path / "tiny")
    return str(tmp_path / "tiny")


@pytest.fixture
def short_prompts():
    return EXAMPLES.parent / "experiments/fine_tune/prompts"


@pytest.mark.parametrize(("method", "pairs"), [("SFT", False), ("DPO", True)])
def test_trl_trains_on_a_data_set_as_it_is(
    tiny_model, short_prompts, play, tmp_path, method, pairs
):
    import datasets
    import trl

    file = tmp_path / "data.jsonl"
    rows = write_dataset([play().folder], file, pairs=pairs, prompts=short_prompts)
    data = datasets.load_dataset("json", data_files=str(file), cache_dir=str(tmp_path))["train"]
    assert len(data) == rows
    config = getattr(trl, f"{method}Config")(str(tmp_path), max_steps=1, use_cpu=True)
    trainer = getattr(trl, f"{method}Trainer")(tiny_model, args=config, train_dataset=data)
    assert trainer.train().training_loss > 0


def test_grpo_takes_steps_on_the_environment(tiny_model, short_prompts, tmp_path):
    main = runpy.run_path(str(EXAMPLES / "trl_grpo.py"))["main"]
    main(tiny_model, tmp_path / "out", prompts=short_prompts, steps=2, replies=2, reply_tokens=8)
    state = json.loads((tmp_path / "out/checkpoint-2/trainer_state.json").read_text())
    assert [step["rewards/passed/mean"] for step in state["log_history"]] == [0, 0]


def test_an_openenv_client_plays_an_episode(glade_rules):
    openenv = pytest.importorskip("openenv")
    import uvicorn
    import websockets
    from websockets.sync.client import connect

    make_app = runpy.run_path(str(EXAMPLES / "openenv_server.py"))["make_app"]
    server = uvicorn.Server(uvicorn.Config(make_app(2, goal="get 1 log", rules=glade_rules)))
    with socket.create_server(("127.0.0.1", 0)) as listening:
        thread = threading.Thread(target=server.run, args=([listening],))
        thread.start()
        try:
            url = f"http://127.0.0.1:{listening.getsockname()[1]}"
            with openenv.GenericEnvClient(base_url=url).sync() as env:
                assert "Task: get 1 log" in env.reset(seed=0).observation["messages"][1]["content"]
                failed = env.step({"reply": glade.IDLE})
                assert (failed.reward, failed.done) == (0, False)
                assert "Round 2 of 4" in failed.observation["text"]
                passed = env.step({"reply": glade.CHOP})
                assert (passed.reward, passed.done) == (1, True)
            with pytest.raises(websockets.InvalidStatus, match="403"):  # as a web page would ask
                connect(f"{url.replace('http', 'ws')}/ws", origin="http://localhost", proxy=None)
        finally:
            server.should_exit = True
            thread.join()


def test_the_one_file_ppo_learns():
    pytest.importorskip("torch")
    from experiments.ppo import train

    achievements = train(steps=100_000, seed=0).sum(axis=1)
    assert achievements[-150:].mean() > achievements[:150].mean() + 0.5
