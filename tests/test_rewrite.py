"""`sapwood find` and `sapwood rewrite`, as commands."""

import json
import os
import subprocess

import guarantee
import pytest

HALF = ("half($X)", "$X / 2")


def test_the_guarantee_holds_on_real_code(sapwood, stdlib):
    names = ["argparse", "asyncio/tasks", "fractions", "statistics", "_pyrepl/utils", "textwrap", "queue", "netrc"]
    results = guarantee.check(sapwood.path, guarantee.RULES, [stdlib / f"{name}.py" for name in names])
    for rule, (faults, counts) in results.items():
        assert not faults, rule
        assert counts["rewritten"] > 0, rule
        assert counts["left alone"] <= counts["skipped"], rule


@pytest.mark.parametrize(
    ("written", "fault"),
    [
        ("y = not x\nz\n", "loses # why"),
        ("y = x  # why\nz\n", "is not the tree"),
        ("y = not x  # why\n(z)\n", "line 2"),
    ],
)
def test_the_checker_sees_faults(written, fault):
    original = guarantee.Original(b"y = len(x) == 0  # why\nz\n")
    [found], _ = guarantee.faults(guarantee.RULES[0], original, written.encode())
    assert fault in found


def test_a_pattern_replaced_by_itself_changes_nothing(sapwood, stdlib):
    for pattern in ["$X", "$F($$$A)", "if $C:\n  $$$A\nelse:\n  $$$B", "def $F($$$P) -> $$$R:", "$A\n$B"]:
        assert sapwood("rewrite", pattern, pattern, "--check", stdlib / "asyncio") == ""


def test_find_prints_places_and_follows_grep(sapwood, tmp_path):
    (tmp_path / "a.py").write_text("名 = f(1,\n  k=2)  # f(3)\n", encoding="utf-8")
    assert sapwood("find", "f($$$A)", "a.py", cwd=tmp_path) == "a.py:1:5: 名 = f(1,\n"
    assert json.loads(sapwood("find", "f($X, $$$A)", "a.py", "--format", "json", cwd=tmp_path)) == {
        "path": "a.py",
        "line": 1,
        "column": 5,
        "end_line": 2,
        "end_column": 7,
        "text": "f(1,\n  k=2)",
        "captures": {"X": "1", "A": "k=2"},
    }
    assert sapwood("find", "-$X", tmp_path, status=1) == ""
    (tmp_path / "0.py").write_text("f(")
    result = sapwood.run("find", "f($$$)", tmp_path, status=2)
    assert "never closed" in result.err
    assert "a.py:1:5" in result.out


def test_a_rule_file_lints_and_fixes(sapwood, tmp_path):
    (tmp_path / "rules.toml").write_text(
        "[[rule]]\nid = 'none'\npattern = '$X == None'\nreplacement = '$X is None'\nmessage = 'compare $X with `is`'\n"
        "[[rule]]\npattern = 'print($$$)'\nnot-inside = 'def main():'\nmessage = 'use logging'\n"
    )
    (tmp_path / "a.py").write_text("def main():\n    print(a == None)\n")
    lint = ("find", "--rules", "rules.toml", "a.py", "--check")
    assert sapwood(*lint, cwd=tmp_path, status=1) == "a.py:2:11: none: compare a with `is`\n"
    sapwood("rewrite", "--rules", "rules.toml", "a.py", "--write", cwd=tmp_path)
    assert sapwood(*lint, cwd=tmp_path) == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["f($X", "a"], "never closed"),
        (["f($X)", "g($Y)"], "$Y is not in the pattern"),
        (["f($X)", "a", "--where", "Y:int"], "there is no $Y"),
        (["f($X)", "a", "--where", "X:integer"], "`integer` is neither"),
    ],
)
def test_a_bad_rule_is_refused_before_any_file_is_opened(sapwood, arguments, message):
    error = sapwood.run("rewrite", *arguments, "missing.py", status=2).err
    assert message in error
    assert "missing.py" not in error


FILES = {
    "plain.py": b"a\n" * 9 + b"half(a + b)\n" + b"b\n" * 9 + b"half(c)",
    "a b/中文.py": b"\xef\xbb\xbfhalf(a)\r\nb\r\n",
    "gbk.py": "# coding: gbk\nhalf('中')  # 文\n".encode("gbk"),
    'odd"\tname.py' if os.name == "posix" else "odd.py": b"if a:\r\thalf(b)\r",
}


def test_the_diff_applies_and_is_what_write_does(sapwood, tmp_path):
    for folder in ("diffed", "written"):
        for name, data in FILES.items():
            (tmp_path / folder / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / folder / name).write_bytes(data)
    diff = sapwood("rewrite", *HALF, ".", "--check", cwd=tmp_path / "diffed", status=1)
    subprocess.run(["git", "apply"], input=diff.encode(errors="surrogateescape"), cwd=tmp_path / "diffed", check=True)
    assert sapwood("rewrite", *HALF, "--write", tmp_path / "written") == ""
    for name, data in FILES.items():
        want = data.replace(b"half(a + b)", b"(a + b) / 2")
        for operand in (b"a", b"b", b"c", "'中'".encode("gbk")):
            want = want.replace(b"half(%s)" % operand, operand + b" / 2")
        assert (tmp_path / "diffed" / name).read_bytes() == (tmp_path / "written" / name).read_bytes() == want


def test_write_keeps_links_and_permissions_and_leaves_bad_files(sapwood, tmp_path):
    (tmp_path / "a.py").write_text("x = 1\n")
    (tmp_path / "a.py").chmod(0o751)
    (tmp_path / "link.py").symlink_to("a.py")
    (tmp_path / "bad.py").write_text("x = 1 +\n")
    error = sapwood.run("rewrite", "$N", "$($N + 1)", "--where", "N:int", "--write", tmp_path, status=1).err
    assert "bad.py:1" in error
    assert [(tmp_path / name).read_text() for name in ("a.py", "link.py", "bad.py")] == ["x = 2\n"] * 2 + ["x = 1 +\n"]
    assert (tmp_path / "link.py").is_symlink()
    assert (tmp_path / "a.py").stat().st_mode & 0o777 == 0o751


def test_text_in_gives_text_out(sapwood):
    assert sapwood("rewrite", *HALF, "-c", "half(a + b)  # c") == "(a + b) / 2  # c\n"
    assert sapwood("rewrite", *HALF, stdin="other(a)\r\n") == "other(a)\r\n"
    result = sapwood.run("rewrite", *HALF, stdin="half(  # why\n a)\nhalf(b)\n")
    assert result.out == "half(  # why\n a)\nb / 2\n"
    assert "<stdin>:1:1" in result.err
    assert "a comment in it would have no place" in result.err


def test_a_character_outside_the_encoding_leaves_the_file(sapwood, tmp_path):
    (tmp_path / "a.py").write_bytes(source := b"# coding: latin-1\nold\n")
    assert "left as it is" in sapwood.run("rewrite", "old", "'雪'", "--write", tmp_path, status=1).err
    assert (tmp_path / "a.py").read_bytes() == source


def test_long_chains(sapwood):
    assert sapwood("rewrite", "$A + $B", "$A - $B", stdin="a" + " + a" * 50_000) == "a" + " - a" * 50_000
    ladder = "if a: f()\n" + "elif a: f()\n" * 20_000
    assert sapwood("rewrite", "f()", "g()", stdin=ladder) == ladder.replace("f()", "g()")


def test_a_rule_file_must_be_utf8(sapwood, tmp_path):
    (tmp_path / "rules.toml").write_text("[[rule]]\npattern = 'a'\nreplacement = '\"中文\"'\n", encoding="gbk")
    assert "is not UTF-8" in sapwood.run("rewrite", "--rules", tmp_path / "rules.toml", "-c", "a", status=2).err


def test_a_comment_does_not_become_a_coding_declaration(sapwood, tmp_path):
    (tmp_path / "a.py").write_bytes(source := "import os\n# coding: latin-1\nx = 'é'\n".encode())
    assert "another encoding" in sapwood.run("rewrite", "import os", "", "--write", tmp_path, status=1).err
    assert (tmp_path / "a.py").read_bytes() == source


def test_nested_matches_do_not_fill_the_memory(sapwood, tmp_path):
    (tmp_path / "rules.toml").write_text(f"[[rule]]\npattern = '$X + $_'\nid = '{'a' * 100_000}'\n")
    result = sapwood.run("find", "--rules", tmp_path / "rules.toml", "-c", "a" + "+a" * 3000, status=2)
    assert (result.out, result.err.count("more than 256 MiB")) == ("", 1)


def test_jobs_before_the_pattern_are_no_pattern(sapwood, tmp_path):
    (path := tmp_path / "a.py").write_text("-a\n")
    assert sapwood("find", "-j4", "-$X", path).endswith(":1:1: -a\n")
    assert sapwood("rewrite", "-j4", "-$X", "+$X", path).endswith("+a\n")
    assert sapwood("rewrite", "a", "-j4", "b", path).endswith("+-b\n")
    assert sapwood("rewrite", "-j4", "j4", "b", "-c", "-j4") == "-b\n"


def test_a_linter_fails_though_nobody_reads_it(sapwood, stdlib):
    command = [sapwood.path, "find", "--check", "$X", stdlib / "argparse.py"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        child.stdout.close()
    assert child.returncode == 1


@pytest.mark.parametrize("paths", [["."], ["a.py", "link.py"], ["a.py", "folder/b.py"]])
def test_a_link_that_leads_outside_is_left_out_of_the_diff(sapwood, tmp_path, monkeypatch, paths):
    inside, outside = tmp_path / "project/a.py", tmp_path / "other/b.py"
    for file in (inside, outside):
        file.parent.mkdir()
        file.write_text("half(a)\n")
    (inside.parent / "link.py").symlink_to(outside)
    (inside.parent / "folder").symlink_to(outside.parent)
    monkeypatch.chdir(inside.parent)
    result = sapwood.run("rewrite", *HALF, *paths)
    assert ".py: left out of the diff" in result.err
    subprocess.run(["git", "apply"], input=result.out, text=True, check=True)
    assert (inside.read_text(), outside.read_text()) == ("a / 2\n", "half(a)\n")
    sapwood("rewrite", *HALF, "--write", *paths)
    assert outside.read_text() == "a / 2\n"
