"""What the player has seen. The Bot plans on this, and never on the world's own tiles."""

from voyager_lite.world.bot.layout import CHART, CHART_CHUNKS, UNSEEN, Controller
from voyager_lite.world.engine.cells import in_room, spot
from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import (
    BLOCK_BITS,
    BLOCK_MASK,
    BLOCKS,
    CHUNK,
    NONE,
    THE_PLAYER,
    THINGS,
    Array,
    Row,
    State,
    Tables,
)
from voyager_lite.world.engine.mechanics.sight import Shadows, cast_shadows, is_hidden
from voyager_lite.world.engine.pages import add_page, chunk_key, find_page

#: A creature that stays in view counts as seen once in this many ticks.
_GLANCE = 10


@helper
def in_view(rules: Tables, world: State, shadows: Shadows, creature: Row) -> bool:
    dx, dy = creature.x - world.x, creature.y - world.y
    within = abs(dx) <= rules.view_x and abs(dy) <= rules.view_y
    return within and not is_hidden(rules, shadows, dx, dy)


@helper
def _sight(
    controller: Controller, sightings: Array, thing: int, x: int, y: int, fresh: bool
) -> None:
    sighting = sightings[thing]
    sighting.count += fresh or sighting.count == 0
    sighting.x, sighting.y = x, y
    controller.spotted |= fresh & controller.wanted[thing]


@helper
def look(rules: Tables, world: State, controller: Controller, atlas: Array, seen: Array) -> None:
    """Copy the view into the atlas. Rooms are left out, since no route is planned in them."""
    if in_room(world):
        return
    sightings, page, shadows = seen[world.layer], NONE, cast_shadows(rules, world)
    for y in range(world.y - rules.view_y, world.y + rules.view_y + 1):
        for x in range(world.x - rules.view_x, world.x + rules.view_x + 1):
            far_x, far_y = world.left + x, world.top + y
            if x == world.x - rules.view_x or x % CHUNK == 0:
                page = find_page(atlas, chunk_key(far_x, far_y, world.layer))
                if page == NONE:
                    page = add_page(atlas, chunk_key(far_x, far_y, world.layer), UNSEEN)
                    controller.n_pages += 1
            if is_hidden(rules, shadows, x - world.x, y - world.y):
                continue
            block, i = world.cells[spot(x, y)] & BLOCK_MASK, y % CHUNK * CHUNK + x % CHUNK
            fresh = atlas[page].cells[i] == UNSEEN
            atlas[page].cells[i] = block
            _sight(controller, sightings, block, far_x, far_y, fresh)
            if rules.passage[block] & THE_PLAYER:
                _sight(
                    controller,
                    sightings,
                    THINGS + int(world.biomes[spot(x, y)]),
                    far_x,
                    far_y,
                    fresh,
                )
    for index in range(world.n_creatures):
        creature = world.creatures[index]
        if in_view(rules, world, shadows, creature):
            far_x, far_y = world.left + creature.x, world.top + creature.y
            _sight(
                controller,
                sightings,
                BLOCKS + creature.kind,
                far_x,
                far_y,
                world.tick % _GLANCE == 0,
            )
            controller.spotted |= controller.wanted[BLOCKS + creature.kind]


@helper
def remembered(atlas: Array, x: int, y: int, layer: int) -> int:
    page = find_page(atlas, chunk_key(x, y, layer))
    return UNSEEN if page == NONE else atlas[page].cells[y % CHUNK * CHUNK + x % CHUNK]


@helper
def draw_chart(rules: Tables, world: State, controller: Controller, atlas: Array) -> bool:
    """Lay out the atlas around the player, with the creatures in view. Is anything wanted there?"""
    controller.left = world.left + (world.x // CHUNK - CHART_CHUNKS // 2) * CHUNK
    controller.top = world.top + (world.y // CHUNK - CHART_CHUNKS // 2) * CHUNK
    found, shadows = False, cast_shadows(rules, world)
    for top in range(0, CHART, CHUNK):
        for left in range(0, CHART, CHUNK):
            page = find_page(
                atlas, chunk_key(controller.left + left, controller.top + top, world.layer)
            )
            for y in range(CHUNK):
                for x in range(CHUNK):
                    block = UNSEEN if page == NONE else atlas[page].cells[y * CHUNK + x]
                    controller.chart[(top + y) * CHART + left + x] = block
                    found |= controller.wanted[block]
    for index in range(world.n_creatures):
        creature = world.creatures[index]
        if in_view(rules, world, shadows, creature):
            x = world.left + creature.x - controller.left
            y = world.top + creature.y - controller.top
            controller.chart[y * CHART + x] |= creature.kind << BLOCK_BITS
            found |= controller.wanted[BLOCKS + creature.kind]
    return found
