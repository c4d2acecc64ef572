"""Turning a fact into a Python function that gathers an action's requirements and performs it."""

import json
from collections.abc import Collection, Iterable

from voyager_lite.memory import Beliefs, Fact
from voyager_lite.memory.facts import GATHERING, MAKING
from voyager_lite.records import Need, layer_number
from voyager_lite.skills_lib import Library

#: On reaching a layer, explore this many times, for this many ticks each.
_LOOKS, _TICKS_A_LOOK = 4, 250
_SLEEP_WHEN_ALLOWED = """\
try:
    bot.sleep()
    count -= 1
except ActionFailed as error:
    if error.kind != "refused":
        raise
    bot.wait(50)  # it is not yet time, or something woke the player"""


def function_name(fact: Fact) -> str:
    return fact.key.replace(" ", "_")


def quoted(*names: str) -> str:
    """A name, or a list of names, as a Python literal."""
    return json.dumps(names[0] if len(names) == 1 else names)


def indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" for line in lines]


class Writer:
    """Writes one program, with a function for each step that has no skill or is being rewritten."""

    def __init__(
        self,
        beliefs: Beliefs,
        library: Library,
        rewrite: Collection[str] = (),
        hidden: Collection[str] = (),
    ) -> None:
        """`hidden` names the skills that retrieval left out. Their steps get different names."""
        self.beliefs, self.library, self.rewrite, self.hidden = beliefs, library, rewrite, hidden
        #: The functions written so far, with callees before their callers.
        self.functions: dict[str, tuple[Fact | None, list[str]]] = {}
        self._begun: set[str] = set()

    def source(self) -> str:
        return "\n\n\n".join("\n".join(lines) for _, lines in self.functions.values()) + "\n"

    def call(self, fact: Fact, count: str = "") -> str:
        """The call that performs an action. The function is defined too, unless a skill fits."""
        name = self._name(fact)
        skill = self.library.named.get(name)
        fits = skill and "count" in skill.arguments and skill.goal.key == fact.goal().key
        if name in self.rewrite or not fits:
            self.define(fact)
        return f"{name}(bot{count and f', {count}'})"

    def define(self, fact: Fact) -> None:
        name = self._name(fact)
        if name not in self._begun:
            self._begun.add(name)
            body = [f'"""{self._description(fact)}"""', *self._body(fact)]
            self.functions[name] = (fact, [f"def {name}(bot, count=1):", *indented(body)])

    def _name(self, fact: Fact) -> str:
        name = function_name(fact)
        return f"{name}_again" if name in self.hidden else name

    def fetch(self, names: tuple[str, ...], item: str, amount: str = "1") -> list[str]:
        """Lines that get more of `item` until the total held of `names` reaches `amount`."""
        fact = self.beliefs.plans[item].fact
        if len(names) > 2:
            tools = f"tools = {quoted(*names)}"
            return [tools, "if bot.lacks(tools):", f"    {self.call(fact)}"]
        lacks = f"bot.lacks({quoted(*names)}{'' if amount == '1' else f', {amount}'})"
        if fact.verb not in MAKING or fact.name != item:
            return [f"while {lacks}:", f"    {self.call(fact)}"]
        if amount == "1":
            return [f"if {lacks}:", f"    {self.call(fact)}"]
        return [f"if short := {lacks}:", f"    {self.call(fact, 'short')}"]

    def _body(self, fact: Fact) -> list[str]:
        name, layer = quoted(fact.name), self.beliefs.layer_of(fact)
        if fact.verb in MAKING:
            makes = round(fact.gives(fact.name)) or 1
            batches = [f"batches = (count + {makes - 1}) // {makes}"] if makes > 1 else []
            ready = self.preparation(fact, "batches" if batches else "count")
            return [*batches, *ready, f"bot.{fact.verb}({name}, count)"]
        ready = self.preparation(fact)
        if _is_journey(fact):
            look = f"bot.explore(layer={layer}, ticks={_TICKS_A_LOOK})"
            return [f"for _ in range({_LOOKS} * count):", *indented([*ready, look])]
        if fact.verb == "sleep" and fact.refusals:
            return [*ready, "while count > 0:", *indented(_SLEEP_WHEN_ALLOWED.splitlines())]
        arguments = ", ".join(quoted(part) for part in (fact.item, fact.name) if part)
        deed = [] if fact.verb == "reach" else [f"bot.{fact.verb}({arguments})"]
        if fact.name and fact.verb in (*GATHERING, "reach"):
            found = [f"if bot.explore({name}, layer={layer}):", *indented([*deed, "count -= 1"])]
            return ["while count > 0:", *indented([*ready, *found])]
        return ["for _ in range(count):", *indented([*ready, *deed])]

    def preparation(self, fact: Fact, batches: str = "") -> list[str]:
        """Lines that gather the supplies for an action and place the stations it requires."""
        plans = self.beliefs.plans
        chosen: dict[str, list[Need]] = {}
        for need in self.beliefs.supplies(fact):
            if item := self.beliefs.easiest(need.names):
                chosen.setdefault(item, []).append(need)
        lines = []
        # Get the item with the longest plan first, since making it may consume simpler items.
        for item in sorted(chosen, key=lambda name: -plans[name].steps):
            needs = chosen[item]
            names = needs[0].names if [need.role for need in needs] == ["tool"] else (item,)
            lines += self.fetch(names, item, _amount(needs, batches))
        for need in self.beliefs.needs(fact):
            if need.role == "station" and not self.beliefs.blockers(fact):
                station = self.beliefs.easiest(need.names) or need.names[0]
                placing = self.call(self.beliefs.facts.about("place", station))
                lines += [f"if not bot.near({quoted(station)}):", f"    {placing}"]
        return lines

    def _description(self, fact: Fact) -> str:
        def listed(role: str) -> str:
            needs = (need for need in self.beliefs.needs(fact) if need.role == role)
            return " and ".join(self.beliefs.easiest(n.names) or n.names[0] for n in needs)

        gives = "" if fact.verb in MAKING else " and ".join(fact.gained)
        layer = self.beliefs.layer_of(fact) if fact.verb in GATHERING else 0
        parts = {
            "on layer": str(layer or ""),
            "from": listed("input") if fact.verb in MAKING else "",
            "at": listed("station"),
            "with": "" if fact.verb == "use" else listed("tool"),
            "to get": gives,
        }
        clauses = "".join(f" {word} {text}" for word, text in parts.items() if text)
        ending = ", and look around" if _is_journey(fact) else ""
        return f"{fact.key[0].upper()}{fact.key[1:]}{clauses}{ending}."


def _is_journey(fact: Fact) -> bool:
    return fact.verb == "reach" and layer_number(fact.name) is not None


def _amount(needs: list[Need], batches: str) -> str:
    """A Python expression for the total amount of one item that `needs` require."""
    each = sum(need.count for need in needs if need.role in ("input", "fuel") and batches)
    once = sum(need.count for need in needs) - each
    scaled = batches if each == 1 else f"{each} * {batches}"
    return " + ".join(term for term, count in ((scaled, each), (str(once), once)) if count)
