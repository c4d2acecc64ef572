"""The optional dependencies, and how to get one that is missing."""

import sys
from contextlib import suppress
from importlib import metadata

from packaging.requirements import Requirement

from voyager_lite.errors import BadInput


class MissingExtra(BadInput, ImportError):
    """The command line shows it as bad input; a script can catch it as a failed import."""


def require(extra: str, package: str, user: str) -> None:
    """Raise unless a package of an extra is there, in a version that `user` can use."""
    asked = {"extra": extra}
    declared = map(Requirement, metadata.requires("voyager-lite") or ())
    wanted = {r.name: r.specifier for r in declared if r.marker and r.marker.evaluate(asked)}
    with suppress(metadata.PackageNotFoundError):
        if wanted[package].contains(metadata.version(package), prereleases=True):
            return
    # The packages are named one by one, which works however this project itself was installed.
    packages = " ".join(f'"{name}{versions}"' for name, versions in wanted.items())
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    raise MissingExtra(f"{user} needs the {extra} extra: {python} -m pip install {packages}")
