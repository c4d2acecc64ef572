"""Tracking the blocks that a job has placed, since later work can remove them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from voyager_lite.agent.critic import blocks_of, sites, tiles_in_view
from voyager_lite.records import Event, Feature, Observation
from voyager_lite.world import World

#: A block in the world: its x, y, layer and name.
Block = tuple[int, int, int, str]


@dataclass
class WorldMap:
    """The verifier's privileged view of all tiles, including unseen ones. No agent role gets it."""

    world: World

    def stands(self, block: Block) -> bool:
        """Whether a block is still in place, possibly at a later growth stage."""
        rules, stages = self.world.rules.book.blocks, [block[-1]]
        while (later := rules[stages[-1]].grows_into) and later not in stages:
            stages.append(later)
        return _name_at(self.world, block) in stages

    def was_placed(self, block: Block) -> bool:
        """Whether a block is in place and differs from what world generation put there."""
        if not self.stands(block):
            return False
        return _name_at(self.world, block) != _name_at(self._untouched, block)

    @cached_property
    def _untouched(self) -> World:
        return World(self.world.rules, self.world.seed)


def _name_at(world: World, block: Block) -> str:
    x, y, layer, _ = block
    return world.rules.blocks[world.survey(x, y, 1, 1, layer)[0, 0]]


def with_blocks(
    feature: Feature,
    features: Collection[Feature],
    placings: Sequence[Event],
    view: Observation,
    world_map: WorldMap,
) -> Feature:
    """Update a feature's blocks: drop those that are gone, and add those just placed."""
    goal = feature.goal
    if feature.blocks:
        feature = replace(feature, blocks=tuple(filter(world_map.stands, feature.blocks)))
    if not placings or (feature.blocks is not None and not feature.shortfall(view)):
        return feature
    if goal.verb == "build":
        found = next(_structures(feature, features, placings, view), None)
        return replace(feature, blocks=found, done=goal.count) if found else feature
    if goal.verb != "place" or (feature.passes and feature.blocks is None):
        return feature
    for event in (event for event in placings if event.name in goal.names):
        old = feature.blocks or ()
        # A `place` event has no position, so search the visible tiles for the new block.
        near = ((x, y, view.layer, event.leaves) for x, y in tiles_in_view(view))
        new = (block for block in near if block not in old and world_map.was_placed(block))
        feature = replace(feature, blocks=(*old, *new))
    return feature


def _structures(
    feature: Feature, features: Collection[Feature], placings: Sequence[Event], view: Observation
) -> Iterator[tuple[Block, ...]]:
    """The blocks of each newly built structure in view that is not part of another feature's."""
    others = (f for f in features if f.goal.verb == "build" and f.id != feature.id)
    taken = {block for other in others for block in other.blocks or ()}
    placed = {event.leaves for event in placings}
    for left, top, layer in sites(feature.goal, view):
        drawn = blocks_of(feature.goal, left, top)
        blocks = tuple((x, y, layer, name) for (x, y), name in drawn.items())
        if taken.isdisjoint(blocks) and not placed.isdisjoint(drawn.values()):
            yield blocks
