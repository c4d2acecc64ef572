"""Looking after the player before a task: a way out, armour, room, meals and rest."""

from collections.abc import Collection

from voyager_lite.learner.inventory import tidying
from voyager_lite.learner.structures import helper
from voyager_lite.learner.writer import Writer, quoted
from voyager_lite.records import Observation

#: Fractions of a meter's maximum: below `_DIRE`, fetch supplies or rest; below `LOW`, eat held
#: food; refill up to `_FULL`.
_DIRE, LOW, _FULL = 0.5, 0.65, 0.9
_TICKS_TO_HEAL = 30


def care(seen: Observation, writer: Writer, keep: Collection[str] = ()) -> list[str]:
    """The lines of code to run before a task. No item in `keep` is dropped to make room."""
    facts, plans = writer.beliefs.facts, writer.beliefs.plans

    def held(mark: str) -> list[str]:
        items = (item for item in seen.inventory if mark in seen.marks.get(item, ()))
        return sorted(items, key=lambda item: writer.beliefs.unit_cost((item,)))

    # Each piece is equipped only once, so an old piece never displaces a newer one.
    new_armour = [item for item in held("armour") if not facts.about("equip", item).works]
    lines = [helper(writer, "climb_out")] if seen.room else []
    lines += [f"bot.equip({quoted(item)})" for item in new_armour]
    lines += tidying(seen, writer, (*keep, *new_armour, *held("food")[-1:]))
    (_, (health, most_health)), *others = seen.meters.items()
    for meter, (level, most) in others:
        if level > LOW * most:
            continue
        full, expected = int(_FULL * most), float(level)
        for food in held("food"):
            meal = facts.about("eat", food)
            if expected < full and (meal.gives(meter) or not meal.works):
                expected += seen.inventory[food] * (meal.gives(meter) or 1)
                hungry = f"bot.count({quoted(food)}) and bot.lacks({quoted(meter)}, {full})"
                lines += [f"while {hungry}:", f"    bot.eat({quoted(food)})"]
        risky = seen.night and level and meter in plans and plans[meter].fact.verb == "sleep"
        if expected <= _DIRE * most and meter in plans and not risky:
            lines += writer.fetch((meter,), meter, str(full))
    is_hurt = health <= _DIRE * most_health
    if is_hurt and not seen.night and all(level > _DIRE * most for _, (level, most) in others):
        lines.append(f"bot.wait({_TICKS_TO_HEAL * int(_FULL * most_health - health)})  # to heal")
    return lines
