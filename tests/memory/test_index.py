import random
from collections import Counter

import pytest

from voyager_lite.memory.index import LabelIndexes


@pytest.mark.parametrize("seed", range(5))
def test_an_updated_index_answers_as_a_search_of_the_latest_records_would(seed):
    dice, indexes, words = random.Random(seed), LabelIndexes(), []
    for _ in range(60):
        start = dice.randrange(len(words) + 1)
        added = [
            "".join(dice.sample("abcdef", dice.randrange(4))) for _ in range(dice.randrange(4))
        ]
        words[start : start + dice.randrange(4)] = added
        indexes.update(words)
        index = indexes.get("letters", dice.choice([tuple, tuple, tuple, sorted]))
        assert index.counts == Counter("".join(words))
        assert index.find("a") == [word for word in words if "a" in word]
        assert [*index.last_first("a", "b")] == [w for w in words[::-1] if "a" in w or "b" in w]
        assert index.firsts() == [
            word for n, word in enumerate(words) if set(word) - set("".join(words[:n]))
        ]
