from voyager_lite.lab.report import shown
from voyager_lite.lab.stats import Estimate


def test_a_figure_that_rounds_to_zero_has_no_sign():
    assert shown(Estimate(-0.02, (-0.1, 0.01)), "+") == "0 [-0.1 to 0]"
