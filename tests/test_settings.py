import pytest

import voyager_lite as vl
from voyager_lite import BadInput, Settings
from voyager_lite.settings import read_settings


def read(tmp_path, text):
    (tmp_path / "config.toml").write_text(text, newline="")
    return read_settings(tmp_path / "config.toml")


def test_settings_survive_their_file(tmp_path):
    settings = Settings(seed=4, gate=False, max_ticks=9, library=("a", "b"))
    assert read(tmp_path, settings.to_toml({"python": "3"})) == settings


def test_a_file_may_be_written_as_people_write(tmp_path):
    text = '\ufeffTitle = "x"\r\nSeed = 4\r\nmax-ticks = 9\r\nhints = "Book"\r\nlibrary = "a"\r\n'
    assert read(tmp_path, text) == Settings(seed=4, max_ticks=9, hints="book", library=("a",))


def test_paths_are_found_beside_the_file_but_do_not_hide_built_in_names(tmp_path):
    for name in ("mine.toml", "frontier"):
        (tmp_path / name).touch()
    settings = read(tmp_path, 'rules = "mine.toml"\ncurriculum = "frontier"')
    assert (settings.rules, settings.curriculum) == (str(tmp_path / "mine.toml"), "frontier")


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "kit").mkdir()
    assert read(tmp_path, 'library = "~/kit"').library == (str(tmp_path / "kit"),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("iteratons = 3", "Did you mean iterations"),
        ("seed = 1\nSeed = 2", "the same key"),
        pytest.param(f'library = "{"x" * 300}"', "no file can have this name", id="long"),
        ("seed = -1", "seed = -1"),
        ('hints = "all"', "'book', 'feedback' or 'opaque'"),
        ("seed = 1\nrounds =", "line 2|end of document"),
        pytest.param("seed = " + "[" * 4000, "nests more than 8", id="deep"),
        pytest.param("#" * 200_000, "longer than", id="large"),
    ],
)
def test_a_mistake_is_named_with_its_file(tmp_path, text, message):
    with pytest.raises(BadInput, match=rf"config\.toml.*({message})"):
        read(tmp_path, text)


def test_an_endpoint_without_a_model_is_refused(tmp_path):
    with pytest.raises(BadInput, match="needs --model"):
        vl.learn(tmp_path / "run", api_base="http://127.0.0.1:9/v1")


def test_request_parameters_survive_their_file_with_their_spelling(tmp_path):
    settings = Settings(request={"topK": 3, "thinking": {"type": "enabled"}, "stop": ["x"]})
    assert read(tmp_path, settings.to_toml({})) == settings


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"api_key": "hush"}, "keys go in the environment"),
        ({"extra_headers": {"Authorization": "hush"}}, "keys go in the environment"),
        ({"aws_secret_access_key": "hush"}, "keys go in the environment"),
        ({"base_url": "hush"}, "use the setting api_base"),
        ({"extra_body": {"max_tokens": 9}}, "use the setting reply_tokens"),
        ({"n": 9}, "sets n itself"),
        ({"stop": [None]}, "null"),
        ({"top_p": float("nan")}, "request"),
        ({"stop": "x" * 9000}, "longer than"),
    ],
)
def test_a_request_parameter_that_would_leak_or_pass_a_cap_is_refused(parameters, message):
    with pytest.raises(BadInput, match=message) as refusal:
        Settings().changed(request=parameters)
    assert "hush" not in str(refusal.value)


def test_a_resumed_run_may_drop_its_temperature_but_not_change_it():
    started = Settings(temperature=0.2)
    assert started.continued_as(started.changed(temperature=None)).temperature is None
    with pytest.raises(BadInput, match="temperature"):
        started.continued_as(started.changed(temperature=1))
