import pytest

from voyager_lite.cli import main


def test_try_names_the_function_that_it_ran(tmp_path, glade_rules, capsys):
    (tmp_path / "mine.py").write_text("def main(bot): helper(bot)\ndef helper(bot): pass\n")
    with pytest.raises(SystemExit, match="0"):
        main(["try", str(tmp_path / "mine.py"), "--rules", str(glade_rules)])
    assert "Ran helper(bot), the last function that takes `bot`.\n" in capsys.readouterr().out


def test_a_program_cannot_send_control_characters_to_the_terminal(tmp_path, glade_rules, capsys):
    source = 'def main(bot):\n    bot.say("\\x1b]0;a")\n    raise ValueError("\\x1b]0;b")\n'
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(SystemExit, match="1"):
        main(["try", str(tmp_path / "mine.py"), "--rules", str(glade_rules)])
    printed = capsys.readouterr().out
    assert "?]0;a" in printed and "?]0;b" in printed and "\x1b" not in printed
