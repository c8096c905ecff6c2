"""The translator and the machine against gcc: the values that random programs leave, and the layout of records."""

import itertools
import json
import os
import random
import subprocess

import pytest
from dragon_programs import NUMBERS, Writer, c_prelude

PROGRAMS = int(os.environ.get("SAPWOOD_PROGRAMS", "24"))


def run_c(source, folder):
    (folder / "main.c").write_text(source)
    flags = ["-w", "-fwrapv", "-ffp-contract=off", "-frounding-math"]
    subprocess.run(["gcc", *flags, "main.c", "-o", "main"], cwd=folder, check=True)
    return subprocess.check_output([folder / "main"], text=True).splitlines()


def cells(value):
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from cells(part)
    else:
        yield value


def as_printed(value):
    return f"{float(value):.17g}" if isinstance(value, float | str) else str(int(value))


@pytest.mark.parametrize("model", ["book", "c"])
def test_random_programs_leave_the_values_that_gcc_does(sapwood, tmp_path, model):
    programs = [Writer(seed, model).program() for seed in range(PROGRAMS)]
    main = "int main(void) {" + "".join(f"p{seed}_main();" for seed in range(PROGRAMS)) + "}"
    printed = run_c(c_prelude(model) + "".join(program.c for program in programs) + main, tmp_path)
    for seed, (program, line) in enumerate(zip(programs, printed, strict=True)):
        for jumps, order in itertools.product(["fall", "plain", "backpatch"], ["row", "column"]):
            options = ["--jumps", jumps, "--order", order, "--model", model]
            ran = json.loads(sapwood("tac", "--run", "--format", "json", *options, stdin=program.dragon))
            assert [as_printed(cell) for cell in cells(ran["variables"])] == line.replace("-nan", "nan").split(), (
                seed,
                options,
            )


def random_fields(chance, depth):
    """Declarations that both languages read, once C has the names of the types."""
    fields = []
    for number in range(chance.randint(1, 5)):
        nests = depth and chance.random() < 0.3
        kind = f"struct {{ {random_fields(chance, depth - 1)} }}" if nests else "d_" + chance.choice([*NUMBERS, "bool"])
        star, lengths = "*" * (not nests and chance.random() < 0.1), chance.choice(["", "", "", "[3]", "[2][5]"])
        fields.append(f"{kind} {star}f{number}{lengths};")
    return " ".join(fields)


def members(slot, path="", start=0):
    """The C designator, the offset and the width of every field, however deep."""
    for field in slot.get("fields", []):
        name, offset = path + field["name"], start + field["offset"]
        yield name, offset, field["width"]
        yield from members(field, name + "[0]" * field["type"].count("[") + ".", offset)


def test_the_c_model_lays_records_out_as_gcc_does(sapwood, tmp_path):
    chance = random.Random(1)
    declarations = "".join(f"struct {{ {random_fields(chance, 2)} }} r{number};\n" for number in range(60))
    layout = sapwood("layout", "-c", declarations.replace("d_", ""), "--model", "c", "--format", "json")
    ours = list(members({"fields": json.loads(layout)["variables"]}))
    prints = "".join(f'printf("%zu %zu\\n", offsetof(struct All, {name}), sizeof all.{name});' for name, _, _ in ours)
    source = f"{c_prelude('c')} struct All {{ {declarations} }} all; int main(void) {{ {prints} }}"
    assert len(ours) > 300
    assert [f"{offset} {width}" for _, offset, width in ours] == run_c(source, tmp_path)
