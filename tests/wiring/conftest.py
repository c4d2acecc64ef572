from tests.cli.test_commands import cli  # noqa: F401
from tests.llm.conftest import journal, learn, no_keys, server, wire  # noqa: F401
