"""Registering the Gymnasium environments without importing Gymnasium.

That import would double the start-up time of the command line and of the sandbox's worker.
Gymnasium has no entry points for plug-ins, so if it is not loaded yet, an import hook registers
the environments when it is.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

#: Ticks after which an episode is cut.
EPISODE_TICKS = 10_000


def _register(gymnasium: "ModuleType") -> None:
    for name in ("Overworld", "Crafter"):
        gymnasium.register(
            f"VoyagerLite/{name}-v0",
            entry_point="voyager_lite.envs.single:WorldEnv",
            vector_entry_point="voyager_lite.envs.vector:make_vector",
            max_episode_steps=EPISODE_TICKS,
            kwargs={"rules": name.lower()},
        )
    gymnasium.register("VoyagerLite/Skills-v0", entry_point="voyager_lite.envs.skills:SkillsEnv")
    gymnasium.register("VoyagerLite/Program-v0", entry_point="voyager_lite.envs.program:ProgramEnv")
    gymnasium.register(
        "VoyagerLite/Challenge-v0",
        entry_point="voyager_lite.envs.challenge:ChallengeEnv",
        vector_entry_point="voyager_lite.envs.challenge:make_vector",
    )


class _AfterGymnasium:
    """An import hook that leaves finding and loading to the others, and then registers."""

    def find_spec(self, name: str, *where: "Any") -> "ModuleSpec | None":
        if name != "gymnasium":
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        spec = next(filter(None, (finder.find_spec(name, *where) for finder in later)), None)
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_register(module: "ModuleType") -> None:
                load(module)
                if module.__name__ == name:
                    _register(module)

            spec.loader.exec_module = load_and_register  # type: ignore[method-assign]
        return spec


if "gymnasium" in sys.modules:
    _register(sys.modules["gymnasium"])
else:
    sys.meta_path.insert(0, _AfterGymnasium())
