import copy
import pickle
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from voyager_lite import (
    Attempt,
    BadInput,
    Event,
    Goal,
    Observation,
    Outcome,
    Program,
    Task,
    Verdict,
)
from voyager_lite.store import Entry
from voyager_lite.store.codec import encode
from voyager_lite.store.long_entries import has_passed, read_entry, stored_forms

BEFORE = Observation(3, 0, 0, 0, 1, "", False, {}, {f"item_{n}": n for n in range(999, 0, -1)})
OUTCOME = Outcome(BEFORE, replace(BEFORE, tick=10), (Event("say", "", "two\nlines \ud800"),))
ENTRY = Entry(Attempt(1, 1, Task(Goal("get", "item_1")), Program(""), OUTCOME, Verdict(True)))
TEXT, STORED = stored_forms(ENTRY)


def read(stored=STORED):
    return read_entry(stored, Path("run"))


def test_a_long_entry_is_stored_in_less_room_and_reads_back_the_same():
    assert len(STORED) < len(TEXT) / 2
    assert read() == ENTRY and ENTRY == read()  # noqa: SIM300
    assert encode(read()) == TEXT == encode(ENTRY)
    assert asdict(read()) == asdict(ENTRY)
    assert pickle.loads(pickle.dumps(read())) == copy.deepcopy(read()) == ENTRY


def test_a_changed_copy_of_a_stored_outcome_is_worked_out_afresh():
    changed = replace(read().attempt.outcome, after=BEFORE)
    assert (changed.ticks, changed) == (0, replace(OUTCOME, after=BEFORE))
    assert changed != OUTCOME


def test_observations_are_decoded_only_when_used_and_damage_is_then_reported():
    damaged = STORED[:-20]
    outcome = read(damaged).attempt.outcome
    assert (has_passed(damaged), outcome.ticks, outcome.events) == (True, 7, OUTCOME.events)
    with pytest.raises(BadInput, match="is damaged"):
        str(outcome.after)
