"""Every way to turn one thing into another, in one shape.

Mining, fighting, crafting, smelting, placing, using and eating differ only in what they need and
what they give. The engine, the hints and the reachability check all read this one list.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from voyager_lite.records import Need, Role
from voyager_lite.world.rules.schema import Placing, Rewarding, Rulebook

#: The deeds that are done only for the items that they give.
MAKING_VERBS = ("craft", "smelt", "use")


@dataclass(frozen=True)
class Deed:
    verb: str
    #: The key of the rulebook entry that it comes from.
    name: str
    needs: tuple[Need, ...] = ()
    gives: dict[str, float] = field(default_factory=dict)
    #: The block or creature that the target becomes. Mining leaves the floor by default.
    leaves: str | None = None
    #: Ticks of work at a speed of 1.
    effort: int = 1
    #: Tools that only speed it up.
    helpers: tuple[str, ...] = ()
    prize: Rewarding = field(default_factory=Rewarding)

    def names_of(self, role: Role) -> tuple[str, ...]:
        return tuple(name for need in self.needs if need.role == role for name in need.names)


def list_deeds(book: Rulebook) -> tuple[Deed, ...]:
    """All the deeds of a rulebook. Those from `sleep` on are in the order of the action table."""
    return (*_gathering(book), _sleeping(book), *_placing(book), *_making(book), *_handling(book))


def _inputs(book: Rulebook, needs: dict[str, int]) -> tuple[Need, ...]:
    return tuple(Need("input", book.members(ref), count) for ref, count in needs.items())


def _stations(book: Rulebook, refs: list[str]) -> tuple[Need, ...]:
    return tuple(Need("station", book.members(ref)) for ref in refs)


def _gathering(book: Rulebook) -> Iterator[Deed]:
    for name, block in book.blocks.items():
        if block.drops is not None:
            tool = (Need("tool", book.members(block.tool)),) if block.tool else ()
            helpers = book.members(block.helper) if block.helper else ()
            yield Deed(
                "mine", name, tool, block.drops, block.leaves, block.hardness, helpers, block
            )
    for name, creature in book.creatures.items():
        if creature.behaviour not in ("fly", "rest"):
            yield Deed("attack", name, gives=creature.drops, prize=creature)


def _sleeping(book: Rulebook) -> Deed:
    # The meter is full by the time that the sleeper wakes. Giving a point tells what sleep is for.
    rested = [name for name, meter in list(book.meters.items())[1:] if meter.rises_after][:1]
    return Deed("sleep", "", _stations(book, book.sleep.at), dict.fromkeys(rested, 1))


def _placing(book: Rulebook) -> Iterator[Deed]:
    anywhere = tuple(n for n, b in book.blocks.items() if b.form != "solid" and b.replaceable)
    plain = {name: Placing(needs={name: 1}) for name, block in book.blocks.items() if block.placed}
    for name, rule in (plain | book.place).items():
        site = Need("target", book.members(*rule.on) or anywhere)
        needs = (*_inputs(book, rule.needs), site)
        yield Deed("place", name, needs, leaves=rule.block or name, prize=rule)


def _making(book: Rulebook) -> Iterator[Deed]:
    fuels = sorted((n for n, i in book.items.items() if i.fuel), key=lambda n: -book.items[n].fuel)
    heat = (Need("fuel", tuple(fuels)),)
    for verb, table, extra in (("craft", book.craft, ()), ("smelt", book.smelt, heat)):
        for name, recipes in table.items():
            for recipe in recipes:
                inputs = _inputs(book, recipe.needs)
                # Needs are paid in order, and spare fuel is what the unpaid inputs leave over.
                early = extra and book.burns(recipe)
                paid = (*extra, *inputs) if early else (*inputs, *extra)
                needs = (*paid, *_stations(book, recipe.at))
                yield Deed(verb, name, needs, {name: recipe.makes, **recipe.returns}, prize=recipe)


def _handling(book: Rulebook) -> Iterator[Deed]:
    for name, use in book.use.items():
        item = Need("input" if use.consumes else "tool", book.members(use.item))
        needs = (item, Need("target", book.members(*use.on)))
        yield Deed("use", name, needs, use.gives, use.leaves, use.ticks, prize=use)
    hard = [name for name, block in book.blocks.items() if block.tool and block.form == "solid"]
    if book.world.smash and hard:
        yield Deed("smash", "", (Need("target", tuple(hard)),), effort=book.world.smash)
    for name, entry in book.items.items():
        if entry.eat:
            yield Deed("eat", name, (Need("input", (name,)),), entry.eat)
    for name, entry in book.items.items():
        if entry.slot:
            yield Deed("equip", name, (Need("tool", (name,)),))
