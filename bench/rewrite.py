"""Structural search and rewriting of the wheels, as whole processes on all cores, beside ast-grep."""

from collections.abc import Iterator

from harness import Command, Row, Setup, process, race

RIVAL = "ast-grep 0.51.3"
RULES = {
    "len($X) == 0": "not $X",
    "isinstance($A, $B)": "issubclass(type($A), $B)",
    "$A + $B * $C": "$B * $C + $A",
    "print($$$ARGS)": "log($$$ARGS)",
}


def rows(setup: Setup) -> Iterator[Row]:
    ast_grep = setup.install("ast-grep-cli==0.51.3") / "ast-grep"
    folder = setup.wheels_folder
    # The folder is under `target`, which git ignores.
    theirs: Command = [ast_grep, "run", "--lang", "python", "--no-ignore", "vcs", "--no-ignore", "parent", folder]
    for pattern, replacement in RULES.items():
        jobs = {
            f"`find '{pattern}'`": (["find", pattern], ["--pattern", pattern]),
            f"`rewrite` to `{replacement}`, as a diff": (
                ["rewrite", pattern, replacement],
                ["--pattern", pattern, "--rewrite", replacement],
            ),
        }
        for job, (our_arguments, their_arguments) in jobs.items():
            commands = [process([setup.sapwood, *our_arguments, folder]), process([*theirs, *their_arguments])]
            ours, rival = race(commands, rounds=3)
            yield Row(job, 1e3 * ours, "ms", RIVAL, 1e3 * rival, 12)
