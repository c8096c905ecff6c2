"""`sapwood run` behaves as `python FILE` does."""

import os
import signal
import subprocess
import sys

import pytest

PLUS_ONE = ("--rewrite", "$N", "$($N + 1)", "--where", "N:int")


def test_the_tree_is_rewritten_and_the_file_is_not(sapwood, tmp_path):
    (tmp_path / "a.py").write_text(source := "print('10*2+5', 10*2+5)\n")
    assert sapwood("run", tmp_path / "a.py", *PLUS_ONE, "--python", sys.executable) == "10*2+5 39\n"
    assert (tmp_path / "a.py").read_text() == source
    swap = ("--rewrite", "a", "b", "--rewrite", "b", "a")
    assert sapwood("run", "-c", "a, b = 1, 2\nprint(vars()['a'])", *swap, "--python", sys.executable) == "2\n"


@pytest.mark.parametrize(
    "program",
    [
        "import sys; print(__name__, __file__, __doc__, __spec__, sys.argv, sys.path, sys.orig_argv[1:], input())",
        "'doc'\nprint(sorted(globals()), __doc__, type(__loader__), __loader__.path)",
        "import helper, pickle\nclass A: pass\nprint(helper.x, pickle.loads(pickle.dumps(A)))",
        "raise SystemExit(7)",
        "raise SystemExit('why')",
        "def f():\n    1 / 0\nf()",
        "import sys\nsys.excepthook = lambda kind, error, trace: print(trace.tb_frame.f_code.co_filename)\nboom",
        "raise KeyboardInterrupt",
        "import os, signal; os.kill(os.getpid(), signal.SIGTERM)",
        "print(1 is 1, '\\d')",
        "return",
    ],
)
def test_a_program_cannot_tell(sapwood, tmp_path, program):
    (tmp_path / "in here").mkdir()
    (tmp_path / "in here/helper.py").write_text("x = 1")
    (tmp_path / "in here/a.py").write_text(program + "\n")
    options = {"input": b"typed\n", "capture_output": True, "cwd": tmp_path}
    want = subprocess.run([sys.executable, "in here/a.py", "-x", "y"], **options)
    got = subprocess.run([sapwood.path, "run", "in here/a.py", "--python", sys.executable, "--", "-x", "y"], **options)
    assert (got.returncode, got.stdout, got.stderr) == (want.returncode, want.stdout, want.stderr)


def test_tracebacks_have_the_lines_of_the_file(sapwood, tmp_path):
    (tmp_path / "a.py").write_text("grow()\n1 / 0\n")
    rule = ("--rewrite", "grow()", "a = 1\nb = 2\nc = 3")
    error = sapwood.run("run", tmp_path / "a.py", *rule, "--python", sys.executable, status=1).err
    assert 'a.py", line 2, in <module>\n    1 / 0\n' in error


def test_another_version_gets_the_text(sapwood, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import _frozen_importlib_external as machinery, marshal\n"
        "machinery.MAGIC_NUMBER = b'else'\nmarshal.loads = None"
    )
    arguments = ("run", "-c", "print(10*2+5)", *PLUS_ONE, "--python", sys.executable)
    assert sapwood(*arguments, env={"PYTHONPATH": str(tmp_path)}) == "39\n"
    (tmp_path / "a.py").write_text("gone()\n1 / 0\n")
    arguments = ("run", tmp_path / "a.py", "--rewrite", "gone()", "", "--python", sys.executable)
    assert "in <module>\n    1 / 0\n" in sapwood.run(*arguments, env={"PYTHONPATH": str(tmp_path)}, status=1).err


def test_the_active_environment_is_used(sapwood, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path], check=True)
    prefix = sapwood("run", "-c", "import sys; print(sys.prefix)", env={"VIRTUAL_ENV": str(tmp_path)})
    assert os.path.samefile(prefix.strip(), tmp_path)
    assert "cannot run" in sapwood.run("run", "-c", "1", "--python", tmp_path / "none", status=2).err


def test_signals_reach_the_program(sapwood, tmp_path):
    program = "import time\ntry:\n print(flush=True)\n for _ in range(600): time.sleep(0.1)\n"
    program += "except KeyboardInterrupt:\n exit(5)"
    command = [sapwood.path, "run", "-c", program, "--python", sys.executable]
    # A shell starts its background jobs with SIGINT ignored, and they pass that on.
    listen = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, env=os.environ | {"TMPDIR": str(tmp_path)}, preexec_fn=listen
    ) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
    assert child.returncode == 5
    assert not list(tmp_path.iterdir())
