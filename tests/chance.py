"""Seeded examples for property tests. With EXAMPLES_TIMES=100, each tries 100 times as many."""

import os
import random
from collections.abc import Iterator

_ODD = [*"\n\t #:;,.-=*_`'\"[](){}\\x09²é\0\xa0\u2028", " and ", "---", "use ", " on ", "9" * 12]


def examples(count: int) -> Iterator[random.Random]:
    """A generator of random numbers for each example."""
    return map(random.Random, range(count * int(os.environ.get("EXAMPLES_TIMES", "1"))))


def garbled(text: str, dice: random.Random) -> str:
    """The text after a few slips: something typed, deleted or pasted again."""
    for _ in range(dice.randint(1, 4)):
        at, source = dice.randint(0, len(text)), dice.randint(0, len(text))
        put = dice.choice(["", dice.choice(_ODD), dice.choice(_ODD), text[source : source + 12]])
        text = text[:at] + put + text[at + dice.choice([0, 0, 1, 6]) :]
    return text
