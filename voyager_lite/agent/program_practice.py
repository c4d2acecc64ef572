"""Practice for a model or a plug-in: its program is run in the sandbox, on unscored instances."""

import random
from dataclasses import dataclass

from voyager_lite.agent.critic import progress
from voyager_lite.environment import Challenges
from voyager_lite.errors import BadInput
from voyager_lite.records import ON_CALL, Goal, Outcome, Program
from voyager_lite.records.program_practice import MOST_INSTANCES, USUAL_INSTANCES, PracticeReport
from voyager_lite.roles import Knowledge, no_challenges
from voyager_lite.store.writer import Store

#: Practice draws its seeds from here up. The seed of every layout that is scored is far lower.
FIRST_SEED = 2**49


@dataclass
class ProgramPractice:
    store: Store
    challenges: Challenges | None
    #: A count that rises by each tick played. The loop commits it with the iteration.
    ticks: int = 0

    def try_program(
        self,
        program: Program,
        challenge: str,
        room: int | None = None,
        instances: int = USUAL_INSTANCES,
    ) -> PracticeReport:
        """Each iteration has its own instances, so a fix is tried on the instance that failed."""
        if self.challenges is None:
            return no_challenges()
        if not isinstance(program, Program):
            raise BadInput(f"practice takes a Program, not {program!r:.60}")
        if not isinstance(instances, int) or not 1 <= instances <= MOST_INSTANCES:
            raise BadInput(f"practice takes 1 to {MOST_INSTANCES} instances, not {instances!r:.60}")
        store = self.store
        seeds = random.Random(f"{store.settings.seed}/{store.status.iterations + 1}/practice")
        report = practise(
            self.challenges, store.knowledge, seeds, program, challenge, room, instances
        )
        self.ticks += report.ticks
        return report


def practise(
    challenges: Challenges,
    knowledge: Knowledge,
    seeds: random.Random,
    program: Program,
    challenge: str,
    room: int | None = None,
    instances: int = USUAL_INSTANCES,
) -> PracticeReport:
    """Run a program on instances that are drawn from `seeds`."""
    # A real attempt can call these too, once the gate has passed them.
    on_call = {n: s for n, s in knowledge.reserve.named.items() if s.standing in ON_CALL}
    overrides = {n: s for n, s in on_call.items() if not knowledge.library.get(n)}
    passed, ticks, first_failure = 0, 0, None
    for _ in range(instances):
        episode = challenges.start(challenge, FIRST_SEED + seeds.getrandbits(40), room)
        outcome = episode.perform(program, knowledge.library, overrides)
        ticks += outcome.ticks
        if _has_passed(outcome):
            passed += 1
        else:
            first_failure = first_failure or outcome
    return PracticeReport(passed, instances, ticks, first_failure)


def _has_passed(outcome: Outcome) -> bool:
    """As at the gate, an error fails it even after the last exit, since it would stop a caller."""
    return outcome.failure is None and bool(progress(Goal("pass"), outcome))
