import pytest

from voyager_lite.cli import main


def test_try_names_the_function_that_it_ran(tmp_path, glade_rules, capsys):
    (tmp_path / "mine.py").write_text("def main(bot): helper(bot)\ndef helper(bot): pass\n")
    with pytest.raises(SystemExit, match="0"):
        main(["try", str(tmp_path / "mine.py"), "--rules", str(glade_rules)])
    assert "Ran helper(bot), the last function that takes `bot`.\n" in capsys.readouterr().out
