"""Names as people type them."""

import difflib
import re
from collections.abc import Collection


def tidy(typed: str) -> str:
    """Turn "Blue Widget" or "minecraft:blue_widget" into "blue_widget"."""
    return re.sub(r"[\s_-]+", "_", typed.strip().lower().removeprefix("minecraft:")).strip("_")


def match(typed: str, known: Collection[str]) -> str | None:
    """The known name that `typed` means, ignoring case, spacing and plurals."""
    if typed in known:
        return typed
    name = tidy(typed)
    forms = (
        name,
        name.removesuffix("s"),
        name.removesuffix("es"),
        re.sub("ies$", "y", name),
        re.sub("ves$", "f", name),
        name + "s",
    )
    return next((form for form in forms if form in known), None)


def nearest(typed: str, known: Collection[str], likeness: float = 0.6) -> str | None:
    """The known name spelt most like `typed`, if their similarity is at least `likeness`."""
    close = difflib.get_close_matches(tidy(typed)[:100], known, n=1, cutoff=likeness)
    return close[0] if close else None


def suggestion(typed: str, known: Collection[str], likeness: float = 0.6) -> str:
    """A "Did you mean" sentence for the nearest known name, with a leading space; or ""."""
    name, best = tidy(typed)[:100], nearest(typed, known, likeness)
    if not (best and best.startswith(name)):
        best = min((other for other in known if other.endswith(f"_{name}")), default=best)
    return f" Did you mean {best}?" if best else ""


def words(name: str) -> list[str]:
    """The words of a name. The last one usually says what kind of thing it is."""
    return name.split("_")
