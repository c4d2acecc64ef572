"""A model on twelve challenges of a rewired `survival`, with its skill library and without.

    python -m experiments.model_challenges play OUT --model NAME [--api-base URL] [--no-skills]
    python -m experiments.model_challenges report OUT

Both arms get the same rules, the same order, and one task of up to four rounds for each challenge.
The runs stay in OUT, so a repeat of `play` resumes its arm. `report` writes OUT/report.md.
"""

import argparse
from collections.abc import Iterable
from dataclasses import astuple, dataclass, replace
from pathlib import Path

import voyager_lite as vl
from voyager_lite.parsing.streams import STREAM, stream_lines
from voyager_lite.skills_lib.source import global_names
from voyager_lite.store import Ending, Entry, Reply
from voyager_lite.world.rules.generate import generate
from voyager_lite.world.rules.load import read_rulebook, to_toml

#: Each arm's folder, by whether it keeps skills.
ARMS = {True: "library", False: "no_library"}
CHALLENGES = Path(__file__).with_suffix(".txt")
#: The titles of a `Tally`'s fields.
COLUMNS = (
    *("Passed", "Attempts", "Attempts that call a skill", "Model calls"),
    *("Prompt tokens", "Reply tokens", "Ticks played", "In practice", "In rehearsals"),
)


class InOrder:
    """A curriculum that sets each challenge once, so that both arms meet them in the same order."""

    metered = True

    def propose(self, situation: vl.Situation) -> vl.Task | None:
        goals = (vl.Goal("pass", name) for name in situation.practice.challenges)
        return next((vl.Task(g) for g in goals if g.key not in situation.knowledge.tasks), None)


def play(out: Path, skills: bool, seed: int, **settings: object) -> vl.Run:
    out.mkdir(parents=True, exist_ok=True)
    rules = out / f"{ARMS[skills]}_rules.toml"
    variant = generate(read_rulebook("survival"), rewire=True, seed=seed)
    rules.write_text(to_toml(variant), encoding="utf-8")
    usual = {"challenges": CHALLENGES, "rules": rules, "curriculum": InOrder(), "stall": 0}
    return vl.learn(out / ARMS[skills], skills=skills, seed=seed, **usual | settings)


@dataclass(frozen=True)
class Tally:
    passed: int
    attempts: int
    calling_a_skill: int
    model_calls: int
    prompt_tokens: int
    reply_tokens: int
    ticks: int
    practice_ticks: int
    rehearsal_ticks: int


def tally(entries: list[Entry], replies: list[Reply]) -> Tally:
    attempts = [entry.attempt for entry in entries]
    rehearsals = [each for e in entries for ruling in e.rulings for each in ruling.rehearsals]
    return Tally(
        passed=sum(attempt.verdict.passed for attempt in attempts),
        attempts=len(attempts),
        calling_a_skill=sum(map(calls_a_skill, attempts)),
        model_calls=len(replies),
        prompt_tokens=sum(reply.prompt_tokens for reply in replies),
        reply_tokens=sum(reply.reply_tokens for reply in replies),
        ticks=sum(attempt.outcome.ticks for attempt in attempts),
        practice_ticks=sum(entry.practice_ticks for entry in entries),
        rehearsal_ticks=sum(rehearsal.ticks for rehearsal in rehearsals),
    )


def calls_a_skill(attempt: vl.Attempt) -> bool:
    """A skill that the program wrote out again does not count: the library saved it nothing."""
    called = {skill for _, skill, _ in attempt.outcome.calls}
    return bool(called and called - global_names(attempt.program.source)[1])


def arm_report(folder: Path) -> str:
    with vl.Journal(folder) as journal:
        status, entries, replies = journal.status(), journal.entries(), journal.replies()
        stream = stream_lines(journal.file(STREAM))
    rows = {}
    for name, (_, rooms) in stream.items():
        own = [entry for entry in entries if entry.attempt.task.goal.name == name]
        asked = [reply for reply in replies if _is_about(reply, name, own)]
        rows[f"{name}: `{rooms}`"] = tally(own, asked)
    _, *later = rows.values()
    calling, programs = sum(t.calling_a_skill for t in later), sum(t.attempts for t in later)
    # Practice before a model gives up belongs to no attempt, so only the run's total has it.
    rows["All"] = total = replace(tally(entries, replies), practice_ticks=status.practice_ticks)
    return "\n\n".join(
        [
            f"## {folder.name}",
            f"`{status.coder}`, seed {status.seed}, passed {total.passed} of {len(stream)} in "
            f"{total.attempts} attempts and {total.prompt_tokens + total.reply_tokens:,} tokens. "
            f"After the first challenge, {calling} of {programs} programs called a skill. "
            f"The run kept {status.skills} skills, and {_ending(status.ended)}.",
            _table([(title, *(f"{n:,}" for n in astuple(row))) for title, row in rows.items()]),
        ]
    )


def _is_about(reply: Reply, challenge: str, attempts: list[Entry]) -> bool:
    """A reply that gives a task up has the next task's iteration, so a coder's goes by its text."""
    if reply.template == "coder":
        return f"Task: pass {challenge}" in reply.prompt.splitlines()
    return any(reply.iteration == entry.attempt.iteration for entry in attempts)


def _ending(reason: str) -> str:
    return "is finished" if reason == Ending.NOTHING_LEFT else "is **not finished**"


def _table(rows: Iterable[tuple[str, ...]]) -> str:
    header = ("Challenge", *COLUMNS)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ("---",) * len(header), *rows))


def report(out: Path) -> str:
    arms = [arm_report(out / arm) for arm in ARMS.values() if (out / arm).is_dir()]
    if not arms:
        raise vl.BadInput(f"{out} holds no run of either arm")
    text = "\n\n".join(["# A model on challenges, with its library and without", *arms]) + "\n"
    (out / "report.md").write_text(text, encoding="utf-8")
    return text


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("verb", choices=["play", "report"])
    parser.add_argument("out", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--api-base")
    parser.add_argument("--no-skills", dest="skills", action="store_false")
    parser.add_argument("--seed", type=int, default=1000, help="of the rules and of the layouts")
    parser.add_argument("--timeout", type=float, default=600, help="seconds to wait for a reply")
    options = vars(parser.parse_args())
    verb = options.pop("verb")
    if verb == "play" and not options["model"]:
        parser.error("play needs --model")
    try:
        if verb == "play":
            play(**options)
        print(report(options["out"]))
    except (vl.BadInput, vl.Stopped) as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    main()
