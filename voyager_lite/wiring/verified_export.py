"""Verifying a run's skills for an export: those that have not met the gate are rehearsed now."""

import logging
from pathlib import Path

from voyager_lite.agent.critic import StateCritic
from voyager_lite.lifecycle.gate import Gate
from voyager_lite.roles import Knowledge, Situation
from voyager_lite.sandbox import Sandbox
from voyager_lite.skills_lib import Library, Skill
from voyager_lite.store import Journal
from voyager_lite.store.exports import passed_on, read_library
from voyager_lite.wiring.stored_worlds import rules_after
from voyager_lite.wiring.worlds import WorldEnvironment

_log = logging.getLogger(__name__)


def read_verified(folder: Path) -> Knowledge:
    """A run's or an export's knowledge, less the skills that fail their first rehearsals.

    A warning names each of those. The run is only read, so it may be live, and is charged no ticks.
    """
    knowledge = read_library(folder)
    offered = Knowledge(library=Library({skill.name: skill for skill in passed_on(knowledge)}))
    skills = offered.library.named
    unverified = [name for name, skill in skills.items() if _is_unverified(skill)]
    if not unverified:
        return knowledge
    with Journal(folder) as journal:
        settings, rules = journal.settings(), rules_after(journal)
    with Sandbox() as sandbox:
        gate = Gate(WorldEnvironment.of(settings, sandbox, rules), StateCritic())
        situation = Situation(settings.seed, 0, gate.environment.start(0).observation, offered)
        rulings = [gate.replay(skills[name], situation) for name in unverified]
    for ruling in (ruling for ruling in rulings if ruling.refused):
        callers = [each.name for each in offered.library.callers(ruling.skill)]
        also = f" So are its callers: {', '.join(callers)}." if callers else ""
        reason = ruling.reason.partition("\n")[0].rstrip(".")
        _log.warning("%s is left out, since in fresh worlds %s.%s", ruling.skill, reason, also)
        knowledge.library.remove(ruling.skill, *callers)
        knowledge.reserve.remove(ruling.skill, *callers)
    return knowledge


def _is_unverified(skill: Skill) -> bool:
    """Prose and challenges need a run's critic or rooms, so only an import can test them."""
    is_new = skill.unrehearsed or skill.standing == "untried"
    return is_new and skill.goal.verb not in ("other", "pass")
