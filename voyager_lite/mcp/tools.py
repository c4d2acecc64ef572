"""The tools: five of our own, and one for each of the library's newest skills."""

import ast
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from voyager_lite.errors import BadInput, Stopped
from voyager_lite.parsing.goals import parse_goal
from voyager_lite.parsing.names import suggestion
from voyager_lite.parsing.programs import MAX_SOURCE, entry_of, parse
from voyager_lite.records import Goal, Hint, Program
from voyager_lite.session import Session
from voyager_lite.skills_lib import Skill
from voyager_lite.store import Entry, Ruling
from voyager_lite.trials import checked_source
from voyager_lite.wiring.prompts import bot_reference
from voyager_lite.world.rules.vocabulary import vocabulary_of

Value = int | float | str | bool
#: The protocol's bound on a tool's name.
LONGEST_NAME = 128
#: Clients limit the tools of all their servers together, and each tool takes room in the prompt.
MOST_SKILL_TOOLS = 30


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Search(Arguments):
    query: str = Field(max_length=1000, description="What the skill should do.")


class Code(Arguments):
    source: str = Field(
        max_length=MAX_SOURCE,
        description="Python functions. The last one whose first parameter is `bot` is called.",
    )
    arguments: dict[str, Value] = Field(default={}, description="Keyword arguments for it.")


class Submit(Code):
    goal: str = Field(
        description="What it achieves: 'get N ITEM', 'mine N BLOCK', 'attack N CREATURE', "
        "'place N ITEM', 'eat N ITEM', 'use ITEM on THING', 'reach layer_N' or 'sleep'."
    )


@dataclass(frozen=True)
class Answer:
    text: str
    failed: bool = False


@dataclass(frozen=True)
class Tool:
    description: str
    takes: type[Arguments]
    answer: Callable[[Session, Any], Answer]

    @property
    def only_reads(self) -> bool:
        return self.answer in (read_reference, observe, search_skills)


def read_reference(session: Session, _: Arguments) -> Answer:
    """The methods of `bot`, and the Python that a program can use. Read it before writing one."""
    return Answer(bot_reference(type(session.world.bot)))


def observe(session: Session, _: Arguments) -> Answer:
    """The player's state and view, what has been seen, and what the items held hint at."""
    now = session.world.observe()
    seen = (f"{s.name} at ({s.x}, {s.y}) on layer {s.layer}" for s in now.seen)
    hints = (f"{item}: {'; '.join(map(_hint, its))}" for item, its in now.hints.items() if its)
    return Answer("\n".join([str(now), f"Seen: {', '.join(seen)}", "Hints:", *hints]))


def _hint(hint: Hint) -> str:
    recipe = f" (makes {hint.makes} from {', '.join(map(str, hint.needs))})"
    return f"{hint.verb} {hint.product}{recipe if hint.needs else ''}"


def run_program(session: Session, given: Code) -> Answer:
    """Run a program in the world. Its effects stay. It may call the library's skills by name."""
    return _report(session.attempt(_program(given)))


def search_skills(session: Session, given: Search) -> Answer:
    """The source of the library's skills that are most like a query, best first."""
    found = session.library.search(given.query)
    return Answer("\n".join(skill.source for skill in found) or "No skill is like that.")


def submit_skill(session: Session, given: Submit) -> Answer:
    """Run a program for a goal. If it meets the goal here, and again from the same inventory in
    two of three fresh worlds, it joins the library and becomes a tool. Give it a docstring."""
    entry = session.attempt(_program(given), _goal(session, given.goal))
    verdict = entry.attempt.verdict
    rulings = [f"{r.skill} is {_decision(r)}: {r.reason}" for r in entry.rulings]
    ending = "\n".join(rulings) or verdict.critique or "The library has this skill already."
    failed = not verdict.passed or any(ruling.refused for ruling in entry.rulings)
    return Answer(f"{_report(entry).text}\n{ending}", failed)


def _decision(ruling: Ruling) -> str:
    if ruling.refused:
        return "refused"
    return "kept" if ruling.kept else "not added"


def _goal(session: Session, text: str) -> Goal:
    # The parser's error is not passed on, since it may suggest a name that the agent has not seen.
    with suppress(BadInput):
        if goal := parse_goal(text):
            return vocabulary_of(session.world.rules.book).of_skill(goal)
    advice = Submit.model_fields["goal"].description
    raise BadInput(f"{text!r:.60} is not a goal in this world. {advice}")


def _program(given: Code) -> Program:
    """Check the program's syntax first, so that one that cannot start costs no iteration."""
    return Program(checked_source(given.source, "source"), given.arguments)


def _report(entry: Entry) -> Answer:
    outcome = entry.attempt.outcome
    lines = [event.text for event in outcome.events]
    if outcome.failure:
        lines.append(f"The program failed. {outcome.failure}")
    lines += [f"After {outcome.ticks:,} ticks:", str(outcome.after)]
    return Answer("\n".join(lines), bool(outcome.failure))


def _replay(skill: Skill, session: Session, given: Arguments) -> Answer:
    arguments = skill.arguments | given.model_dump(
        by_alias=True, exclude_unset=True, exclude_none=True
    )
    return _report(session.attempt(Program(skill.source, arguments)))


def _signature(skill: Skill) -> type[Arguments]:
    """A skill's parameters. Each has the type of the value it was verified with, or its default."""
    args = entry_of(parse(skill.source)).args
    positional = [*args.posonlyargs, *args.args]
    defaults = [None] * (len(positional) - len(args.defaults)) + [*args.defaults, *args.kw_defaults]
    fields: dict[str, Any] = {}
    for arg, default in list(zip([*positional, *args.kwonlyargs], defaults, strict=True))[1:]:
        value = skill.arguments.get(arg.arg, _literal(default))
        kind, usual = (type(value), value) if isinstance(value, Value) else (Value | None, None)
        # Use an alias, since a parameter's name may clash with an attribute of pydantic's models.
        fields[f"field_{len(fields)}"] = (kind, Field(usual, alias=arg.arg))
    return create_model(skill.name, __base__=Arguments, **fields)


def _literal(default: ast.expr | None) -> object:
    with suppress(ValueError, TypeError):
        return default and ast.literal_eval(default)
    return None


def _own(answer: Callable[[Session, Any], Answer], takes: type[Arguments]) -> Tool:
    return Tool(" ".join(str(answer.__doc__).split()), takes, answer)


_OWN = {
    "read_reference": _own(read_reference, Arguments),
    "observe": _own(observe, Arguments),
    "run_program": _own(run_program, Code),
    "search_skills": _own(search_skills, Search),
    "submit_skill": _own(submit_skill, Submit),
}


def _skills(session: Session) -> dict[str, Skill]:
    """The skills by tool name. Names are made ASCII, or a strict client would reject the list."""
    return {
        f"skill_{name if name.isascii() else name.encode('punycode').decode()}"[:LONGEST_NAME]: each
        for name, each in session.library.named.items()
        if not each.is_helper  # it may take any Python value, so only a program can call it
    }


def listed(session: Session) -> dict[str, Tool]:
    """The built-in tools and those of the newest skills. Unlisted skills can still be called."""
    skills = _skills(session)
    newest = sorted(skills, key=lambda name: (-skills[name].origin.iteration, name))
    return _OWN | {name: _tool_of(skills[name]) for name in sorted(newest[:MOST_SKILL_TOOLS])}


def _tool_of(skill: Skill) -> Tool:
    # Clients trust tool descriptions, and a docstring is untrusted text, so only the goal is shown.
    description = f"Run the library's skill {skill.name}, verified for this goal: {skill.goal}."
    return Tool(description, _signature(skill), partial(_replay, skill))


def call(session: Session, name: str, arguments: dict[str, Any]) -> Answer:
    """Call a tool. A bad call returns a failed answer that explains the mistake."""
    skills = _skills(session)
    if name not in _OWN and name not in skills:
        hint = suggestion(name, [*_OWN, *skills])
        return Answer(f"There is no tool called {name!r:.80}.{hint}", failed=True)
    chosen = _OWN.get(name) or _tool_of(skills[name])
    try:
        return chosen.answer(session, chosen.takes.model_validate(arguments))
    except ValidationError as error:
        faults = (f"{fault['loc'][0]!s:.60}: {fault['msg']}" for fault in error.errors()[:5])
        return Answer(f"Bad arguments for {name}. {'; '.join(faults)}.", failed=True)
    except (BadInput, Stopped) as error:
        return Answer(str(error), failed=True)
