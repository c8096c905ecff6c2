"""What the server refuses."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

TYPES = json.dumps({"lang": "en", "view": "types", "from": "char", "to": "int"})


def request(address, path, body=None, **headers):
    connection = HTTPConnection(urlsplit(address).netloc, timeout=60)
    connection.request("POST" if body else "GET", path, body, headers)
    with connection.getresponse() as response:
        return response.status, response.headers, response.read().decode()


def test_it_listens_on_the_loopback_address(address):
    assert urlsplit(address).hostname == "127.0.0.1"
    status, headers, text = request(address, "/")
    assert (status, "<title>Sapwood" in text) == (200, True)
    assert "default-src 'self'" in headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("Host", "localhost:{port}", 200),
        ("Origin", "http://127.0.0.1:{port}", 200),
        ("Host", "other.example:{port}", 403),
        ("Host", "127.0.0.1.other.example:{port}", 403),
        ("Host", "127.0.0.1", 403),
        ("Origin", "http://other.example", 403),
        ("Origin", "http://127.0.0.1:{port}0", 403),
        ("Origin", "null", 403),
    ],
)
def test_foreign_hosts_and_origins(address, header, value, status):
    headers = {header: value.format(port=urlsplit(address).port)}
    for path, body in [("/", None), ("/api/start", None), ("/api/view", TYPES)]:
        assert request(address, path, body, **headers)[0] == status


def test_only_the_named_file_is_read(serve, tmp_path):
    (tmp_path / "程序.py").write_bytes("# coding: gbk\nx = '中'\n".encode("gbk"))
    (tmp_path / "other.py").write_text("y = 1")
    address = serve(tmp_path / "程序.py")
    assert json.loads(request(address, "/api/start")[2])["file"]["text"] == "# coding: gbk\nx = '中'\n"
    for path in ["/Cargo.toml", "/package.json", "/../Cargo.toml", f"/{tmp_path}/other.py"]:
        assert request(address, path)[0] == 404


def test_bad_requests(address):
    assert request(address, "/api/view", '{"view": "nothing"}')[0] == 400
    assert request(address, "/api/view", TYPES.ljust(512 * 1024))[0] == 200
    assert request(address, "/api/view", TYPES.ljust(512 * 1024 + 1))[0] == 413


def test_a_port_in_use_and_a_huge_file(sapwood, address, tmp_path):
    assert "cannot listen" in sapwood.run("explore", "--no-open", "--port", urlsplit(address).port, status=2).err
    (tmp_path / "huge.py").write_text("x = 1\n" * 100_000)
    assert "too large" in sapwood.run("explore", tmp_path / "huge.py", "--no-open", "--port", 0, status=1).err


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("python", "x = " + "+".join("a" * 20_000)),
        ("python", "(" * 300_000),
        ("python", "while True: x = 9**9**9"),
        ("dragon", "x = " + "-" * 300_000 + "a"),
        ("dragon", "int i; while (true) i = i + 1;"),
    ],
    ids=["chain", "brackets", "power", "signs", "loop"],
)
def test_extreme_programs_are_answered(address, language, source):
    program = {"language": language, "source": source, "jumps": "fall", "order": "row", "model": "book", "values": ""}
    groups = [["tree", "dump", "unparsed"], ["counts", "bytecode", "flow"], ["tac", "dag", "run"]]
    views = [{"view": "explore", "panes": [{"name": name, "choice": ""} for name in group]} for group in groups]
    for view in [*views, {"view": "steps"}]:
        body = json.dumps({"lang": "en", "program": program, "open": [], "closed": []} | view)
        status, _, text = request(address, "/api/view", body)
        assert status == 200, view
        assert len(json.loads(text)["sources"]) == 1
