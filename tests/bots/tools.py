import os
import shutil

import pytest


def needs(program):
    """In CI a missing program fails the test."""
    missing = not shutil.which(program) and not os.environ.get("REQUIRE_BROWSER")
    return pytest.mark.skipif(missing, reason=f"{program} is not installed")
