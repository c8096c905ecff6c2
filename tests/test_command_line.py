"""What all commands share: inputs, order, exit statuses, pipes and colour."""

import json
import os
import pty
import re
import subprocess

import pytest


@pytest.fixture
def project(tmp_path):
    """A folder with a space and Chinese in its name. Each of its 200 sources has an error."""
    folder = tmp_path / "项目 one"
    (folder / "built").mkdir(parents=True)
    (folder / ".gitignore").write_text("built/\n")
    (folder / "built" / "ignored.py").write_text("(")
    (folder / "loop").symlink_to(".")
    for number in range(200):
        (folder / f"m{number:03}.py").write_text("x = 1\n" * (20_000 if number == 150 else number) + "(")
    return folder


def paths(output):
    return [os.path.basename(json.loads(line)["path"]) for line in output.splitlines()]


@pytest.mark.parametrize("jobs", [0, 1, 7])
def test_findings_come_in_path_order(sapwood, project, jobs):
    assert paths(sapwood("check", project, "-j", jobs, "--format", "json", status=1)) == [
        f"m{number:03}.py" for number in range(200)
    ]


def test_a_missing_or_oversized_file_does_not_stop_the_others(sapwood, project):
    with (project / "huge.py").open("wb") as file:
        file.truncate(600 << 20)
    done = sapwood.run("check", "gone.py", "huge.py", "m001.py", "--format", "json", cwd=project, status=2)
    assert paths(done.out) == ["m001.py"]
    assert re.fullmatch(
        r"error: gone\.py: .*\nerror: huge\.py: larger than the limit of 512 MiB\n.*", done.err, re.DOTALL
    )


def test_the_ways_to_give_a_source_agree(sapwood, tmp_path):
    source = "-x + '中'"
    (tmp_path / "a").write_bytes(b"\xef\xbb\xbf" + source.encode() + b"\r\n")
    ways = [(["-c", source], ""), (["-"], source), ([], source), ([tmp_path / "a"], "")]
    assert {sapwood("unparse", *arguments, stdin=stdin) for arguments, stdin in ways} == {source + "\n"}


def test_code_is_text_whatever_it_declares(sapwood):
    assert sapwood("unparse", "-c", "# coding: latin-1\nx = 'é'") == "x = 'é'\n"


def test_without_paths_a_pipe_is_read_or_else_the_folder(sapwood, project):
    assert paths(sapwood("check", "--format", "json", stdin="(", cwd=project, status=1)) == ["<stdin>"]
    command = [sapwood.path, "check", "--format", "json"]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, cwd=project, check=False)
    assert len(paths(done.stdout)) == 200


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["ast", "-c", "("], 1),
        (["ast", "gone.py"], 2),
        (["ast", "."], 2),
        (["ast", "a.py", "-c", "1"], 2),
        (["nope"], 2),
    ],
)
def test_failures_have_a_status_and_no_output(sapwood, arguments, status):
    done = sapwood.run(*arguments, status=status)
    assert (done.out, bool(done.err)) == ("", True)


@pytest.mark.parametrize(
    "arguments", [["ast", "-c", "[" + "1," * 9999 + "]"], ["completions", "zsh"]], ids=["ast", "zsh"]
)
def test_a_closed_pipe_is_quiet(sapwood, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([sapwood.path, *arguments], stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_colour_is_for_terminals(sapwood, no_color, is_coloured):
    terminal, device = pty.openpty()
    environment = {"TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run([sapwood.path, "ast", "-c", "("], stderr=device, env=environment, check=False)
    assert (b"\x1b[" in os.read(terminal, 4096)) == is_coloured
    os.close(terminal)
    os.close(device)
    assert "\x1b" not in sapwood.run("ast", "-c", "(", status=1).err


def test_a_files_name_cannot_give_orders_to_the_terminal(sapwood, tmp_path):
    (tmp_path / "\x1b[2J.py").write_text("(")
    done = sapwood.run("check", tmp_path, "\x1b[2Jgone.py", status=2)
    assert (done.out + done.err).count("[2J") == 2
    assert "\x1b" not in done.out + done.err


def test_every_command_has_an_example_and_is_completed(sapwood):
    listed = sapwood("--help").split("Commands:\n")[1].split("\n\n")[0]
    commands = set(re.findall(r"^  (\w+)", listed, re.MULTILINE)) - {"help"}
    script = sapwood("completions", "fish")
    assert len(commands) > 15
    for command in commands:
        assert re.search(rf"Examples?:\n(.*\n)*?.*sapwood {command}\b", sapwood(command, "--help")), command
        assert f'-a "{command}"' in script
