from dataclasses import replace

from voyager_lite.benchmark.rooms import SolvedRoom, most_alike
from voyager_lite.memory.challenges import look_of
from voyager_lite.world import World


def start_of(challenge):
    return World("survival", 0, challenge=challenge).observe()


def test_a_room_is_recognised_in_a_dungeon_whose_other_kits_the_player_holds():
    names = ("moat:1", "lamp:2", "harvest:1")
    known = [SolvedRoom(name, 0, look_of(start_of(name)), 1, ()) for name in names]
    alone = start_of("moat:1")
    laden = replace(alone, inventory=start_of("moat:1+gates:3+shelter:2+siege:2").inventory)
    assert most_alike(laden, known, in_dungeon=True).challenge == "moat:1"
    assert most_alike(start_of("creeper:1"), known, in_dungeon=False) is None
