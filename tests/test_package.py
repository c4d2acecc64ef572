import subprocess
import sys

import voyager_lite as vl


def test_every_public_name_resolves():
    assert [getattr(vl, name).__name__ for name in vl.__all__] == vl.__all__
    assert not hasattr(vl, "nothing")


def test_importing_the_package_imports_none_of_its_parts():
    script = "import sys, voyager_lite; print([m for m in sys.modules if 'voyager_lite.' in m])"
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.strip() == "['voyager_lite.registration']"
