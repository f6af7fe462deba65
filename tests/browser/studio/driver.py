"""A running studio, and its page as a user handles it."""

import http.client
import json
import re
import subprocess
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

UNITS = """\
Unit,Class,Gold,HP,Attack,Armor,Bonus,Range,Reload (s),Speed,Notes
Pikeman,infantry,60,55,5,0,cavalry +20,0,2.5,1.0,"cheap, and slow"
Archer,archer,70,35,6,0,,5,2.0,1.0,
Knight,cavalry,135,100,10,2,,0,1.8,1.4,
"""

# A debug build on a busy machine is slow, and no test is about time.
expect.set_options(timeout=120_000)


class Server:
    def __init__(self, command, folder, arguments):
        self.folder = folder
        self.process = subprocess.Popen(
            [command, "studio", "--no-open", *arguments], cwd=folder, stdout=subprocess.PIPE, text=True
        )
        self.address = self.process.stdout.readline().strip()
        parts = urlsplit(self.address)
        self.port, (self.token,) = parts.port, parse_qs(parts.query)["token"]

    def stop(self):
        self.process.kill()
        self.process.communicate()

    def http(self, method, target, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)
        connection.request(method, target, body, headers or {})
        response = connection.getresponse()
        return response.status, response.read().decode()

    def call(self, **request):
        """The last reply to a request."""
        status, lines = self.http("POST", f"/api?token={self.token}", json.dumps(request))
        assert status == 200, lines
        return json.loads(lines.splitlines()[-1])

    def draft(self, edits, document="file"):
        revision = self.call(type="open", document=document)["revision"]
        edits = [{"field": field, "text": text} for field, text in edits.items()]
        return {"document": document, "revision": revision, "edits": edits}

    def save(self, edits, document="file"):
        return self.call(type="save", draft=self.draft(edits, document))


class Screen:
    def __init__(self, page):
        self.page = page

    def _cell(self, table, row, column):
        expect(table).to_be_visible()
        headings = [text.strip() for text in table.locator("thead th").all_text_contents()]
        line = table.locator("tbody tr", has=self.page.locator("th", has_text=re.compile(rf"^{re.escape(row)}\s*$")))
        return line.locator("> *").nth(headings.index(column))

    def cell(self, kind, column):
        return self._cell(self.page.locator("table.units"), kind, column)

    def heat(self, row, column):
        return self._cell(self.page.locator("#balance-panel table.heat").first, row, column)

    def type(self, kind, column, text):
        self.cell(kind, column).click()
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()
        return self.page.locator(f"#{name.lower()}-panel")

    def finished(self, tab="balance"):
        """Waits for the tab's last result."""
        pane = self.page.locator(f"#{tab}-panel .result").last
        expect(pane).to_have_attribute("data-state", "finished")
        return pane

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
