"""Who may talk to the server, and which files it can reach."""

import contextlib
import json
import re
import subprocess

START = json.dumps({"type": "start"})


def test_only_the_printed_address_is_answered(serve):
    server, other = serve(), serve()
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[0-9a-f]{32}", server.address)
    own = f"127.0.0.1:{server.port}"
    for method, path, body in [("GET", "/", None), ("POST", "/api", START), ("POST", "/upload", "a,b")]:
        target = f"{path}?name=a.csv&token={server.token}"
        assert server.http(method, target, body, {"Origin": f"http://{own}"})[0] == 200
        for refused in [path, f"{path}?token=", f"{path}?token={other.token}", target[:-1], "/elsewhere"]:
            assert server.http(method, refused, body)[0] == 403
        for header, value in [
            ("Host", f"example.test:{server.port}"),
            ("Host", f"127.0.0.1.example.test:{server.port}"),
            ("Host", f"127.0.0.1:{other.port}"),
            ("Origin", "http://example.test"),
            ("Origin", f"http://127.0.0.1:{other.port}"),
            ("Origin", f"https://{own}"),
            ("Origin", "null"),
        ]:
            assert server.http(method, target, body, {header: value})[0] == 403, (header, value)


def test_an_upload_over_the_limit_is_refused(serve):
    server = serve()
    # The server may hang up before all of it is sent.
    with contextlib.suppress(ConnectionError):
        assert server.http("POST", f"/upload?token={server.token}&name=a.csv", b"x" * (16 * 2**20 + 1))[0] == 413
    assert server.http("POST", f"/api?token={server.token}", "{")[0] == 400
    assert server.call(type="start")["upload_limit"] == 16 * 2**20


def test_no_request_reaches_another_file(sheet, serve):
    server = serve()

    def upload(name, text):
        return json.loads(server.http("POST", f"/upload?token={server.token}&name={name}", text)[1])

    for name, text in [
        ("a.toml", 'game = "roster"\nsheet = "units.csv"'),
        ("a.json", json.dumps({"Game": "roster", "Sheet": str(sheet)})),
    ]:
        assert "cannot name a sheet" in upload(name, text)["problems"][0]["text"]
    for document in ["file", "units.csv", str(sheet)]:
        assert server.call(type="open", document=document)["type"] == "problems"

    dropped = upload("units.csv", "Unit,HP,Attack\nImp,5,1\n")
    assert [kind["label"] for kind in dropped["kinds"]] == ["Imp"]
    assert server.save({"sheet": "units.csv"}, dropped["document"])["type"] == "problems"
    before = sheet.read_bytes()
    assert server.save({"imp.hp": "6", "unit.hp": "hp + 1"}, dropped["document"])["written"] == []
    assert (list(sheet.parent.iterdir()), sheet.read_bytes()) == ([sheet], before)


def test_a_missing_file_or_a_taken_port_is_an_error(serve, command, tmp_path):
    for arguments, cause in [(["gone.csv"], "cannot read gone.csv"), (["--port", str(serve().port)], "cannot listen")]:
        done = subprocess.run(
            [command, "studio", "--no-open", *arguments], cwd=tmp_path, capture_output=True, text=True, timeout=60
        )
        assert (done.returncode, done.stdout) == (2, "")
        assert cause in done.stderr
