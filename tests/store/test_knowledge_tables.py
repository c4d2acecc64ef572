from hypothesis import given, settings
from hypothesis import strategies as st

from voyager_lite.store.knowledge_tables import changes

shelves = st.lists(st.tuples(st.sampled_from("abcdef"), st.integers(0, 2))).map(dict)


@settings(derandomize=True)
@given(shelves, shelves)
def test_the_changes_rebuild_a_dict_in_its_order(saved, live):
    rebuilt = dict(saved)
    for key, record in changes(saved, live):
        if record is None:
            del rebuilt[key]
        else:
            rebuilt[key] = record
    assert list(rebuilt.items()) == list(live.items())


def test_only_what_changed_is_written():
    saved = {"a": 1, "b": 2, "c": 3}
    assert list(changes(saved, {"a": 1, "b": 9, "c": 3, "d": 4})) == [("b", 9), ("d", 4)]
    assert list(changes(saved, {"b": 2, "c": 3, "a": 1})) == [("a", None), ("a", 1)]
