"""Levels 4 and 5 of the families, other than the circuits. Most of them take a search.

| Module | Families |
|---|---|
| archer_gallery | archer |
| creeper_blasting | creeper |
| dam_casts | dam |
| delay_lines | levers |
| firebreak_rooms, firebreak_planner | firebreak |
| key_vaults | keys |
| patrols | siege, spawner |
| perfect_rounds | harvest, mine, moat, obsidian |
| piston_chains | piston |
| shields | irrigation, lighting |
| sliding_walls | maze |
| sokoban | boulders |
| sorter_rooms, sorter_planner | factory, smelter |
| sorting_yard | courier |

Most rooms have a planted solution: the generator makes up a random solution first, and draws the
room around it. So every room can be solved, and its limits can be tight. A reference solution does
not know what was planted, and must search from what the player can see.
"""
