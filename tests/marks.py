import pytest

#: An earlier test's library can leave an event loop and its sockets, to be collected at any time.
warnings_are_errors = pytest.mark.filterwarnings(
    "error",
    "ignore:unclosed event loop:ResourceWarning",
    "ignore:unclosed <socket:ResourceWarning",
)
