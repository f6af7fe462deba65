import os
import subprocess
from pathlib import Path

import pytest

BINARY = os.environ.get("SANDTABLE", Path(__file__).parents[2] / "target/debug/sandtable")


@pytest.fixture
def command_line():
    """Runs the Rust binary, not the wheel's own command."""

    def run(*words, stdin=""):
        return subprocess.run(
            [Path(BINARY).resolve(), *words], input=stdin, capture_output=True, text=True, check=False
        )

    return run
