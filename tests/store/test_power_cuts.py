import os

import pytest

import voyager_lite as vl
from tests import glade, standin
from tests.llm.server import Server
from tests.power_cuts import cut_and_copy

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="the recorded run is forked")


def test_a_run_whose_skills_change_resumes_after_power_cuts_and_from_copies(tmp_path, glade_rules):
    versions = [glade.lesson("log", glade.CHOP + f"    bot.wait({n})\n") for n in (1, 2)]
    roles = glade.roles([*glade.COURSE, *versions])
    cut_and_copy(tmp_path, {"rules": glade_rules, "light_loop": False, **roles}, count=6)


def test_a_job_and_its_git_history_resume_after_power_cuts_and_from_copies(tmp_path, glade_rules):
    cut_and_copy(tmp_path, {"rules": glade_rules, "goals": "pick"}, count=6)


def test_a_power_cut_loses_no_reply_that_was_used(tmp_path):
    with Server() as server:
        server.script = standin.SCRIPT
        settings = {"model": "openai/gpt-4o", "api_base": server.url, "iterations": 2}
        vl.learn(tmp_path / "warm-up", **settings)
        cut_and_copy(tmp_path, settings, count=4)
        server.shutdown()
