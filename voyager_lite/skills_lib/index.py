"""Offline text retrieval that tolerates case, inflection, typos, compounds and verb synonyms."""

import functools
import math
import re
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np

MAX_QUERY_WORDS = 32
#: The weight of an approximate word match, where an exact match has 1.
LIKENESS = 0.6
#: The weights of a verb (people choose verbs more freely than names) and of a pair of words.
VERB, PAIR = 0.75, 0.7
#: Shorter words resemble too many others for typo or prefix matching to be useful.
SHORTEST_FUZZY = 4

_FILLER = "a an and at by can do for from how i in into is it me my of on or some the to with"
_SAME_DEED = (
    "craft make build create construct assemble produce forge prepare",
    "mine dig chop cut break quarry fell harvest collect gather",
    "get obtain collect gather acquire fetch need want",
    "attack kill defeat fight hunt slay slaughter",
    "smelt cook melt roast bake grill fry",
    "place put",
    "equip wear",
    "eat consume",
    "reach go travel descend visit explore find",
    "sleep rest",
)


@functools.lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    """One form for "dig" and "digging", or "try" and "tries". It need not be a word."""
    word = re.sub(r"(?<=..)ie[sd]?$", "y", word)
    word = re.sub(r"(?<=..[^s])s$", "", word)
    word = re.sub(r"(?<=...)(ing|ed|e)$", "", word)
    return re.sub(r"(?<=..)([a-z])\1$", r"\1", word)


_SKIPPED = frozenset(_FILLER.split())
_DEEDS = [[_stem(verb) for verb in verbs.split()] for verbs in _SAME_DEED]
_SYNONYMS = {
    verb: {other for deed in _DEEDS if verb in deed for other in deed}
    for verbs in _DEEDS
    for verb in verbs
}
_PLAIN_VERBS = {verb: [deed[0] for deed in _DEEDS if verb in deed] for verb in _SYNONYMS}


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", text.casefold()) if word not in _SKIPPED]


def _pairs(words: list[str]) -> list[str]:
    """Join adjacent words into bigrams, which match phrases and compounds written as two words."""
    kept = [word for word, after in pairwise([*words, ""]) if not (word.isdigit() and after)]
    return [first + b for a, b in pairwise(map(_stem, kept)) for first in _PLAIN_VERBS.get(a, [a])]


def _spellings(word: str) -> set[str]:
    """A word and its one-letter deletions. Two words one typo apart share one of these forms."""
    if not SHORTEST_FUZZY <= len(word) <= 30:
        return {word}
    return {word[:i] + word[i + 1 :] for i in range(len(word) + 1)}


class Index:
    """Texts by key, ranked by TF-IDF. The ranking does not depend on the order of updates."""

    def __init__(self) -> None:
        self._slots: dict[str, int] = {}
        self._keys: list[str] = []
        self._stems: dict[int, tuple[str, ...]] = {}
        #: Term (a stem, or "+" and a bigram) -> a text's slot -> the term's weight in that text.
        self._postings: defaultdict[str, dict[int, float]] = defaultdict(dict)
        #: A misspelling or the start of a word -> the stems that it may stand for.
        self._alike: defaultdict[str, set[str]] = defaultdict(set)

    def put(self, key: str, title: str, body: str = "") -> None:
        """Add or replace a text. A word of the title counts double."""
        self.remove(key)
        slot = self._slots.setdefault(key, len(self._keys))
        if slot == len(self._keys):
            self._keys.append(key)
        weights = {_stem(word): 1.0 for word in _words(body)}
        weights |= {_stem(word): 2.0 for word in _words(title)}
        # Length normalization is weaker than in cosine similarity, so long descriptions still rank.
        length = sum(weight**2 for weight in weights.values()) ** 0.25
        pairs = dict.fromkeys(_pairs(_words(body)), PAIR)
        pairs |= dict.fromkeys(_pairs(_words(title)), 2 * PAIR)
        for pair, weight in pairs.items():
            self._postings[f"+{pair}"][slot] = weight / length
        for stem, weight in weights.items():
            if stem not in self._postings:
                starts = {stem[:n] for n in range(SHORTEST_FUZZY, min(len(stem), 30))}
                for form in _spellings(stem) | starts:
                    self._alike[form].add(stem)
            self._postings[stem][slot] = weight / length
        self._stems[slot] = (*weights, *(f"+{pair}" for pair in pairs))

    def remove(self, key: str) -> None:
        """Forget a text, if it is there."""
        slot = self._slots.get(key, -1)
        for stem in self._stems.pop(slot, ()):
            del self._postings[stem][slot]

    def search(self, query: str, k: int = 5) -> list[str]:
        """The keys of up to `k` texts that share something with the query, best first."""
        if k <= 0 or not self._stems:
            return []
        scores = np.zeros(len(self._keys))
        words = _words(query)
        for word, _ in Counter(words).most_common(MAX_QUERY_WORDS):
            scores += self._scores(self._matches(word)) * (VERB if _stem(word) in _SYNONYMS else 1)
        words = words[:MAX_QUERY_WORDS]
        for pair in dict.fromkeys(_pairs(words)):
            scores += self._scores({f"+{pair}": 1})
        for compound in dict.fromkeys(_stem(a + b) for a, b in pairwise(words)):
            scores += 2 * self._scores({compound: 1})
        kth_best = np.sort(scores)[-k:][0]
        slots = np.flatnonzero((scores > 0) & (scores >= kth_best))
        ranked = zip(
            (-scores[slots]).tolist(), (self._keys[s] for s in slots.tolist()), strict=True
        )
        return [key for _, key in sorted(ranked)[:k]]

    def _matches(self, word: str) -> dict[str, float]:
        """The stems that a query word may match, each with its weight."""
        stem = _stem(word)
        # An indexed word is not treated as a typo, though it may be a prefix of a longer word.
        forms = {stem} if self._postings.get(stem) else _spellings(stem) | _spellings(word)
        alike = _SYNONYMS.get(stem, set()).union(*(self._alike.get(form, ()) for form in forms))
        if not (self._postings.get(stem) or stem in _SYNONYMS or len(word) > 30):
            # An unknown word may contain a known word, or be two words written as one.
            cuts = range(SHORTEST_FUZZY, len(word))
            alike |= {_stem(part) for cut in cuts for part in (word[:cut], word[-cut:])}
            joined = {f"+{_stem(word[:cut])}{_stem(word[cut:])}" for cut in range(2, len(word))}
            return dict.fromkeys(alike, LIKENESS) | dict.fromkeys(joined, 2)
        return dict.fromkeys(alike, LIKENESS) | {stem: 1}

    def _scores(self, matches: dict[str, float]) -> np.ndarray:
        """Each text's score for one query term: the weight of its best match in the text."""
        best = np.zeros(len(self._keys))
        for other, share in matches.items():
            if posting := self._postings.get(other):
                slots = np.fromiter(posting, np.intp, len(posting))
                weights = np.fromiter(posting.values(), float, len(posting))
                best[slots] = np.maximum(best[slots], weights * share)
        return best * math.log(1 + len(self._stems) / max(1, int(np.count_nonzero(best))))
