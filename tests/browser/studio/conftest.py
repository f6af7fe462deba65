import os
from pathlib import Path

import pytest
from driver import UNITS, Screen, Server

ROOT = Path(__file__).resolve().parents[3]
COMMAND = Path(os.environ.get("SANDTABLE", ROOT / "target/debug/sandtable")).resolve()


@pytest.fixture
def command():
    return COMMAND


@pytest.fixture
def sheet(tmp_path):
    (tmp_path / "units.csv").write_text(UNITS)
    return tmp_path / "units.csv"


@pytest.fixture
def workbook(tmp_path):
    (tmp_path / "units.xlsx").write_bytes((ROOT / "crates/sandtable/tests/cli/files/units.xlsx").read_bytes())
    return tmp_path / "units.xlsx"


@pytest.fixture
def serve(tmp_path):
    """Starts a studio in the test's folder."""
    servers = []

    def start(*arguments):
        servers.append(Server(COMMAND, tmp_path, arguments))
        return servers[-1]

    yield start
    for server in servers:
        if server.process.returncode is None:
            server.stop()


@pytest.fixture
def complaints():
    return []


@pytest.fixture
def screen(browser, serve, complaints):
    """Opens a studio's page. The test fails if that logs or throws anything, opens an alert or asks another host."""
    context = browser.new_context(
        viewport={"width": 1280, "height": 800}, permissions=["clipboard-read", "clipboard-write"]
    )
    context.set_default_timeout(120_000)

    def open_page(server):
        own = (f"http://127.0.0.1:{server.port}/", "blob:", "data:")
        page = context.new_page()
        page.on("console", lambda message: complaints.append(f"console: {message.text}"))
        page.on("pageerror", lambda error: complaints.append(f"error: {error}"))
        page.on("dialog", lambda dialog: complaints.append(f"alert: {dialog.message}"))
        page.on("request", lambda request: request.url.startswith(own) or complaints.append(request.url))
        page.goto(server.address)
        return Screen(page)

    yield open_page
    context.close()
    assert complaints == []


@pytest.fixture
def studio(sheet, serve, screen):
    """The page of a studio on the usual sheet."""
    return screen(serve(sheet.name))
