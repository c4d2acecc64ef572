import gc

import pytest

from voyager_lite.store.garbage import fewer_collections


def test_the_collector_gets_its_setting_back_even_after_an_error():
    before = gc.get_threshold()
    with pytest.raises(KeyError), fewer_collections():
        assert gc.get_threshold()[0] > before[0]
        raise KeyError
    assert gc.get_threshold() == before
