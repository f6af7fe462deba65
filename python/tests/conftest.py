import signal
import subprocess
from pathlib import Path

import pytest
from binary import BINARY


@pytest.fixture
def ctrl_c():
    """Lets Ctrl-C raise `KeyboardInterrupt`. A process that a shell starts in the background ignores it otherwise."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def command_line():
    """Runs the Rust binary, not the wheel's own command."""

    def run(*words, stdin=""):
        return subprocess.run(
            [Path(BINARY).resolve(), *words], input=stdin, capture_output=True, text=True, check=False
        )

    return run
