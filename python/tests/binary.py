"""Where the Rust binary is. Another folder of tests has a `conftest` too, so that name cannot be imported."""

import os
from pathlib import Path

BINARY = os.environ.get("SANDTABLE", Path(__file__).parents[2] / "target/debug/sandtable")
