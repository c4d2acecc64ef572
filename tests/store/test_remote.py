import socket

import pytest
from dulwich import porcelain

import voyager_lite as vl
from voyager_lite.store import remote


def test_a_files_url_may_hold_an_escaped_space(tmp_path):
    folder = tmp_path / "my skills é"
    with porcelain.init(folder) as repo:
        (folder / "note").write_text("here")
        porcelain.add(repo, [folder / "note"])
        porcelain.commit(repo, b"Start", author=b"A <a@localhost>", committer=b"A <a@localhost>")
    with remote.fetched(folder.as_uri()) as clone:
        assert (clone / "note").read_text() == "here"


@pytest.mark.parametrize("scheme", ["http", "git"])
def test_a_server_that_says_nothing_is_given_up_on(scheme, monkeypatch):
    monkeypatch.setattr(remote, "SILENCE_SECONDS", 0.05)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"{scheme}://127.0.0.1:{silent.getsockname()[1]}/skills"
        with pytest.raises(vl.BadInput, match=r"cannot clone.*timed out"), remote.fetched(url):
            pass


@pytest.mark.parametrize("start", ["ssh://me:secret@", "https://secret@"])
def test_a_url_with_a_password_is_refused_unrepeated(start, monkeypatch):
    monkeypatch.setattr(porcelain, "clone", None)
    with pytest.raises(vl.BadInput, match="no password") as refusal:
        remote.fetched(f"{start}127.0.0.1/skills").__enter__()
    assert "secret" not in str(refusal.value)
