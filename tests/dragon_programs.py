"""Random programs, each written twice: in the Dragon language, and in C with every conversion spelt out.

C widens to `int` before any arithmetic, where the book's `max` does not, so the C casts each result to its type.
"""

import itertools
import random
from dataclasses import dataclass, field

WHOLE = ["byte", "char", "short", "int", "long"]
NUMBERS = [*WHOLE, "float", "double"]
ABOVE = {"byte": "short", "char": "int", "short": "int", "int": "long", "long": "float", "float": "double"}


def upwards(kind):
    return [kind, *upwards(ABOVE[kind])] if kind in ABOVE else [kind]


def maximum(left, right):
    return next(kind for kind in upwards(left) if kind in upwards(right))


def c_prelude(model):
    """The Dragon types, under names that start with `d_`."""
    real = "float" if model == "c" else "double"
    types = ["signed char", "signed char", "short", "int", "long long", real, "double", "_Bool"]
    names = (f"typedef {c} d_{name};\n" for name, c in zip([*NUMBERS, "bool"], types, strict=True))
    return "#include <stdio.h>\n#include <stddef.h>\n" + "".join(names)


@dataclass(frozen=True)
class Code:
    dragon: str
    c: str
    kind: str = ""


def fill(template, *parts, c=None, kind=""):
    """Puts the parts in the `{}`s of a template, which C shares unless it has its own."""
    dragon, in_c = ([getattr(part, side, part) for part in parts] for side in ("dragon", "c"))
    return Code(template.format(*dragon), (c or template).format(*in_c), kind)


def join(parts, between="\n"):
    return Code(between.join(part.dragon for part in parts), between.join(part.c for part in parts))


def type_name(kind):
    return Code(kind, f"d_{kind}")


@dataclass
class Variable:
    name: str
    kind: str
    bounds: list = field(default_factory=list)
    fields: list = field(default_factory=list)
    writable: bool = True

    def declaration(self):
        base = type_name(self.kind) if not self.fields else Code(f"record {self.kind}", f"struct {self.kind}")
        bounds = "".join(f"[{lower}..{lower + length - 1}]" for lower, length in self.bounds)
        lengths = "".join(f"[{length}]" for _, length in self.bounds)
        return Code(f"{base.dragon}{bounds} {self.name}", f"{base.c} {self.name}{lengths}")

    def cells(self):
        """Each scalar, as C names it and with its type, in index order."""
        for index in itertools.product(*(range(length) for _, length in self.bounds)):
            element = self.name + "".join(f"[{at}]" for at in index)
            if not self.fields:
                yield element, self.kind
            for part in self.fields:
                yield from ((f"{element}.{name}", kind) for name, kind in part.cells())


class Writer:
    """Writes one program. It ends, and does nothing that C leaves undefined once sums wrap."""

    def __init__(self, seed, model):
        self.chance, self.model, self.prefix = random.Random(seed), model, f"p{seed}_"
        self.numbers = itertools.count()
        self.has_pointers = seed % 3 == 0
        self.functions = []

    def program(self):
        """The Dragon program, and C with a function `pSEED_main` that prints each of its cells on one line."""
        fields = [self.variable() for _ in range(3)]
        record = Variable("", self.name("R"), fields=fields)
        self.scope = [self.variable() for _ in range(7)] + [Variable(self.name(), "bool")]
        self.scope += [Variable(self.name(), record.kind, self.bounds(rank), fields) for rank in (0, 1)]
        self.scope += [Variable(self.name(), kind, self.bounds(2)) for kind in ("int", "double")]
        # Functions count their calls here and nothing reads it, which tests short circuits in any order of operands.
        self.calls = Variable(self.name(), "int")
        shown = [*self.scope, self.calls]
        members = join([fill("{};", part.declaration()) for part in fields], " ")
        head = [fill("record {} {{ {} }};", record.kind, members, c="struct {} {{ {} }};")]
        head += [fill("{};", variable.declaration()) for variable in shown]
        head += [self.function() for _ in range(2)]
        places = [self.place(variable, 0) for variable in self.numeric() * 2]
        start = [fill("{} = {};", place, self.of(place.kind, 0)) for place in places]
        head, body = join(head), join(start + [self.statement(3, set()) for _ in range(10)])
        prints = "".join(
            f'printf("%lld ", (long long) {cell});' if kind in [*WHOLE, "bool"] else f'printf("%.17g ", {cell});'
            for variable in shown
            for cell, kind in variable.cells()
        )
        main = f'void {self.prefix}main(void) {{\n{body.c}\n{prints}puts("");}}'
        return Code(f"{head.dragon}\n{body.dragon}\n", f"{head.c}\n{main}\n")

    def name(self, letter="v"):
        return f"{self.prefix}{letter}{next(self.numbers)}"

    def bounds(self, rank):
        return [(self.chance.choice([0, 0, 1, -2, 5]), self.chance.randint(2, 3)) for _ in range(rank)]

    def variable(self):
        return Variable(self.name(), self.chance.choice(NUMBERS), self.bounds(self.chance.choice([0, 0, 0, 1, 2, 3])))

    def numeric(self):
        visible = {variable.name: variable for variable in self.scope}
        return [variable for variable in visible.values() if variable.kind != "bool"]

    def function(self):
        """It recurses, and takes a scalar, an array that it shares and a record that it copies and changes."""
        name, kind, outer = self.name("f"), self.chance.choice(NUMBERS), self.scope
        array, record = self.chance.choice(outer[10:12]), outer[8]
        depth, scalar = Variable(self.name(), "int", writable=False), Variable(self.name(), self.chance.choice(NUMBERS))
        shared = Variable(self.name(), array.kind, array.bounds, writable=False)
        copy = Variable(self.name(), record.kind, fields=record.fields)
        self.scope = [Variable(v.name, v.kind, v.bounds, v.fields, False) for v in outer] + [
            depth,
            scalar,
            shared,
            copy,
        ]
        body = [fill("{}++;", self.calls.name), self.statement(1, set()), self.statement(1, set())]
        again = fill(
            "{}({} - 1, {}, {}, {})", name, depth.name, self.of(scalar.kind, 1), shared.name, copy.name, kind=kind
        )
        body.append(fill("if ({} > 0) return {};", depth.name, self.binary(again, "+", self.of(kind, 1, exact=True))))
        body.append(fill("return {};", self.of(kind, 2)))
        parameters = join([variable.declaration() for variable in (depth, scalar, shared, copy)], ", ")
        self.scope = outer
        self.functions.append((name, kind, scalar.kind, array.name, record.name))
        return fill("{} {}({}) {{\n{}\n}}", type_name(kind), name, parameters, join(body))

    def place(self, variable, depth):
        place = self.cell(variable, depth)
        if self.has_pointers and self.chance.random() < 0.2:
            return fill(self.chance.choice(["(*&{})", "(&{})[0]", "(*(&{} + 1 - 1))"]), place, kind=place.kind)
        return place

    def cell(self, variable, depth):
        place = Code(variable.name, variable.name, variable.kind)
        for lower, length in variable.bounds:
            counters = [v.name for v in self.scope if "counter" in v.name and length == 3]
            if counters and lower == 0 and self.chance.random() < 0.8:
                at = fill("{}", self.chance.choice(counters))
            elif depth > 0 and self.chance.random() < 0.5:
                at = fill("({0} % {1} + {1}) % {1}", self.whole(depth - 1), length)
            else:
                at = fill("{}", self.chance.randrange(length))
            template = f"{{}}[{{}} + {lower}]" if lower else "{}[{}]"
            place = fill(template, place, at, c="{}[{}]", kind=variable.kind)
        if variable.fields:
            part = self.cell(self.chance.choice(variable.fields), depth)
            place = fill("{}.{}", place, part, kind=part.kind)
        return place

    def number(self, depth):
        pick = self.chance.random()
        if depth == 0 or pick < 0.15:
            return (
                self.literal() if self.chance.random() < 0.4 else self.place(self.chance.choice(self.numeric()), depth)
            )
        if pick < 0.6:
            return self.binary(self.number(depth - 1), self.chance.choice("++-**"), self.number(depth - 1))
        if pick < 0.72:
            divisor = fill("({} % 7 {} 9)", whole := self.whole(depth - 1), self.chance.choice("+-"))
            divisor, left = Code(divisor.dragon, divisor.c, maximum(whole.kind, "int")), self.number(depth - 1)
            return self.binary(left, self.chance.choice("/%") if left.kind in WHOLE else "/", divisor)
        if pick < 0.77:
            operand = self.number(depth - 1)
            return fill("(- {1})", type_name(operand.kind), operand, c="(({0}) - {1})", kind=operand.kind)
        if pick < 0.85:
            return self.of(self.chance.choice(NUMBERS), depth - 1, exact=True)
        if pick < 0.89:
            return fill("((int) {})", self.condition(depth - 1), kind="int")
        if pick < 0.94 and self.functions:
            name, kind, scalar, array, record = self.chance.choice(self.functions)
            return fill(
                "{}({}, {}, {}, {})",
                name,
                self.chance.randrange(3),
                self.of(scalar, depth - 1),
                array,
                record,
                kind=kind,
            )
        yes, no = self.number(depth - 1), self.number(depth - 1)
        kind = maximum(yes.kind, no.kind)
        parts = self.condition(depth - 1), yes, no, type_name(kind)
        return fill("({} ? {} : {})", *parts, c="({0} ? ({3}) {1} : ({3}) {2})", kind=kind)

    def literal(self):
        real = "double" if self.model == "c" else "float"
        text, kind = self.chance.choice(
            [
                (str(self.chance.randrange(10)), "int"),
                (str(self.chance.choice([100, 127, 255, 30000, 65537, 2147483647])), "int"),
                (str(self.chance.randrange(2**31, 2**63)), "long"),
                (f"'{self.chance.choice('Aaz~0')}'", "char"),
                (f"{self.chance.uniform(0, 9):.3f}", real),
            ]
        )
        return Code(text, text, kind)

    def binary(self, left, operator, right):
        kind = maximum(left.kind, right.kind)
        return fill(
            "({} {} {})", left, operator, right, type_name(kind), c="(({3}) (({3}) {0} {1} ({3}) {2}))", kind=kind
        )

    def whole(self, depth):
        value = self.number(depth)
        return value if value.kind in WHOLE else self.truncated(value, "int")

    def truncated(self, real, kind):
        """C does not say what a real that is out of range becomes."""
        return fill("({0} < 99 && {0} > -99 ? ({1}) {0} : ({1}) 5)", real, type_name(kind), kind=kind)

    def of(self, kind, depth, exact=False):
        """A value that can be assigned to a `kind`, or that is one."""
        value = self.number(depth)
        if kind in WHOLE and value.kind not in WHOLE:
            return self.truncated(value, kind)
        return fill("(({}) {})", type_name(kind), value, kind=kind) if exact else value

    def condition(self, depth):
        pick = self.chance.random()
        if depth == 0 or pick < 0.4:
            relation = self.chance.choice(["<", "<=", ">", ">=", "==", "!="])
            return fill("({} {} {})", self.number(depth), relation, self.number(depth))
        if pick < 0.8:
            return fill(
                "({} {} {})", self.condition(depth - 1), self.chance.choice(["&&", "||"]), self.condition(depth - 1)
            )
        if pick < 0.9:
            return fill("(!{})", self.condition(depth - 1))
        flag = self.scope[7].name
        return self.chance.choice(
            [Code("true", "1"), Code("false", "0"), Code(flag, flag), fill("(!{})", self.number(0))]
        )

    def assignment(self):
        variable = self.chance.choice([variable for variable in self.numeric() if variable.writable])
        place, pick = self.place(variable, 1), self.chance.random()
        if pick < 0.1:
            return fill(self.chance.choice(["{}++;", "--{};"]), place)
        if pick < 0.3:
            return fill("{} {}= {};", place, self.chance.choice("+-*"), self.of(place.kind, 2))
        if pick < 0.35 and self.scope[7].writable:
            return fill("{} = {};", self.scope[7].name, self.condition(2))
        if pick < 0.4 and self.scope[8].writable:
            one, many, lower = self.scope[8].name, self.scope[9].name, self.scope[9].bounds[0][0]
            sides = [Code(one, one), Code(f"{many}[{lower + 1}]", f"{many}[1]")]
            return fill("{} = {};", *self.chance.sample(sides, 2))
        return fill("{} = {};", place, self.of(place.kind, 2))

    def block(self, depth, exits):
        outer, statements = list(self.scope), []
        scalars = [v for v in self.numeric() if not v.bounds and not v.fields and v.writable]
        if scalars and self.chance.random() < 0.4:
            inner = Variable(self.chance.choice(scalars).name, self.chance.choice(NUMBERS))
            statements.append(fill("{} = {};", inner.declaration(), self.chance.randrange(100)))
            self.scope.append(inner)
        statements += [self.statement(depth - 1, exits) for _ in range(self.chance.randint(1, 3))]
        self.scope = outer
        return fill("{{\n{}\n}}", join(statements))

    def statement(self, depth, exits):
        pick = self.chance.random()
        if exits and pick < 0.15:
            return fill("if ({}) {};", self.condition(1), self.chance.choice(sorted(exits)))
        if depth == 0 or pick < 0.45:
            return self.assignment()
        if pick < 0.55:
            return fill("if ({}) {}", self.condition(2), self.block(depth, exits))
        if pick < 0.67:
            return fill("if ({}) {} else {}", self.condition(2), self.block(depth, exits), self.block(depth, exits))
        if pick < 0.77:
            labels = self.chance.sample(["case -1", "case 0", "case 1", "case 2", "default"], 3)
            ends = ["", "break;"]
            cases = [
                fill("{}: {} {}", it, self.block(depth, exits | {"break"}), self.chance.choice(ends)) for it in labels
            ]
            return fill("switch ({} % 3) {{\n{}\n}}", self.whole(1), join(cases))
        counter = Variable(self.name("counter"), "int", writable=False)
        self.scope = [*self.scope, counter]
        body = self.block(depth, {"break", "continue"})
        self.scope = self.scope[:-1]
        loops = [
            "for (int {0} = 0; {0} < 3; {0}++) {1}",
            "for (int {0} = 2; {0} >= 0; {0} -= 1) {1}",
            "{{ int {0} = -1; while (++{0} < 3 && {2}) {1} }}",
            "{{ int {0} = 0; do {1} while (!({0}++ >= 2 || {2})); }}",
        ]
        return fill(self.chance.choice(loops), counter.name, body, self.condition(1))
