"""`situation.try_program`, as a plug-in coder calls it."""

import pytest

import voyager_lite as vl
from voyager_lite.agent import program_practice
from voyager_lite.trials import limits_for
from voyager_lite.wiring.challenges import WorldChallenges
from voyager_lite.world.practice.rooms import FIRST_SEED

WAIT = vl.Program("def main(bot):\n    bot.wait(3)\n")


def run_with(tmp_path, practise, stream="maze:1+moat:1", iterations=1):
    class Coder:
        name = "mine"

        def write(self, task, situation):
            practise(situation)
            return WAIT

        def distil(self, attempt, situation):
            return []

    (tmp_path / "stream.txt").write_text(stream)
    challenges = tmp_path / "stream.txt" if stream else ""
    return vl.learn(tmp_path / "run", challenges=challenges, coder=Coder(), iterations=iterations)


def test_a_plug_in_practises_one_room_and_sees_its_first_failure(tmp_path):
    def practise(situation):
        report = situation.try_program(WAIT, "challenge_1", room=2, instances=4)
        assert (report.passed, report.tried, report.ticks) == (0, 4, 12)
        start = report.first_failure.before
        assert (start.room.rooms, start.inventory) == (1, start.room.kit) and start.inventory

    assert run_with(tmp_path, practise).practice_ticks == 12


def test_practice_keeps_its_instances_for_one_iteration_and_none_is_scored(tmp_path, monkeypatch):
    seeds, start = [], WorldChallenges.start

    def noted(self, name, seed, room=None):
        seeds.append(seed)
        return start(self, name, seed, room)

    def practise(situation):
        for _ in range(2):
            situation.try_program(WAIT, "challenge_1", instances=1)

    monkeypatch.setattr(WorldChallenges, "start", noted)
    run_with(tmp_path, practise, iterations=2)
    scored, first, again, next_scored, later, _ = seeds
    assert first == again != later
    assert max(scored, next_scored) < FIRST_SEED <= program_practice.FIRST_SEED <= min(first, later)


def test_the_real_attempt_keeps_its_own_limits_after_practice_in_a_short_room(tmp_path):
    sandboxes = []

    def practise(situation):
        situation.try_program(WAIT, "challenge_1", room=1, instances=1)
        sandboxes.append(situation.try_program.__self__.challenges._environment.sandbox)

    run_with(tmp_path, practise, "maze:1+adder:2")
    assert sandboxes[0].limits.fuel > limits_for(1000).fuel


def test_a_bad_request_is_named(tmp_path):
    def practise(situation):
        for arguments, message in [
            (("def main(bot): pass", "challenge_1"), "takes a Program"),
            ((WAIT, "maze"), "no challenge called 'maze'"),
            ((WAIT, "challenge_1", 0), "are 1 to 2, not 0"),
            ((WAIT, "challenge_1", None, 10**6), "1 to 100 instances"),
        ]:
            with pytest.raises(vl.BadInput, match=message):
                situation.try_program(*arguments)

    assert run_with(tmp_path, practise).practice_ticks == 0


def test_a_run_with_no_challenges_has_no_practice(tmp_path):
    with pytest.raises(vl.BadInput, match="set challenges"):
        run_with(tmp_path, lambda situation: situation.try_program(WAIT, "challenge_1"), "")


def test_the_text_of_a_room_has_its_fixed_tiles_and_its_limit_of_ticks():
    world = vl.World("survival", 3, challenge="irrigation:2")
    text = str(world.observe())
    fixed = next(line for line in text.splitlines() if line.startswith("Fixed"))
    tiles = [tile for tile in world.bot.find() if tile.fixed]
    assert tiles and all(f"every {t.name}" in fixed or f"({t.x}, {t.y})" in fixed for t in tiles)
    assert f"0 of the {world.ticks_allowed} ticks" in text
