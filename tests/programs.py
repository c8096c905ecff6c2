"""Random programs that nest every construct which shapes control flow or scopes.

They share a handful of names, so that scopes collide, and vary their layout, since lines decide which instructions
survive. Most compile; the rest have one of the faults that only the compiler finds.
"""

from dataclasses import dataclass, replace
from random import Random

NAMES = ["a", "b", "c", "x", "y", "self", "__p", "os", "format"]
RARE_NAMES = ["__class__", "super", "any", "T", "__U"]
# Assigning to these can crash CPython.
READ_ONLY_NAMES = ["__classdict__", "__conditional_annotations__", "__debug__"]
CONSTANTS = ["0", "1", "-1", "300", "None", "True", "False", "...", "''", "'s'", "b'b'", "1.5", "2j", "()", "(1, 2)"]
BINARY = ["+", "-", "*", "//", "%", "&", "|", "<<", "@"]
COMPARISONS = ["<", "==", "!=", ">=", "is", "is not", "in", "not in"]
VALUE_PATTERNS = ["0", "-1", "'s'", "1 + 2j", "-1.5 - 0j", "None", "True", "os.sep", "b'b'"]


@dataclass(frozen=True)
class Place:
    """What is allowed where the next piece goes."""

    depth: int
    can_return: bool = False
    can_break: bool = False
    can_await: bool = False
    can_yield: bool = False
    can_assign: bool = True  # with :=
    in_class: bool = False
    is_async_generator: bool = False

    def deeper(self, **changes):
        return replace(self, depth=self.depth - 1, **changes)

    def in_type(self):
        return Place(min(self.depth, 2), can_assign=False)


def program(seed):
    """The program with this number."""
    return Author(Random(seed)).module()


class Author:
    def __init__(self, chance):
        self.chance = chance
        self.is_careless = chance.random() < 0.1

    def one_in(self, count):
        return self.chance.random() * count < 1

    def may(self, is_allowed):
        return is_allowed or (self.is_careless and self.one_in(10))

    def pick(self, *options):
        return self.chance.choice(options)

    def some(self, make, least=0, most=3):
        return [make() for _ in range(self.chance.randint(least, most))]

    def maybe(self, make, odds=2):
        return make() if self.one_in(odds) else ""

    def name(self):
        if self.is_careless and self.one_in(200):
            return "__debug__"
        return self.chance.choice(RARE_NAMES if self.one_in(12) else NAMES)

    def names(self, most):
        count = self.chance.randint(0, most)
        return self.chance.sample(NAMES, count) if not self.may(False) else self.some(self.name, count, count)

    def gap(self):
        """Space between tokens that are in brackets."""
        return "\n " if self.one_in(8) else " "

    def commas(self, items):
        return "".join(f"{item},{self.gap()}" for item in items)

    def module(self):
        header = self.maybe(lambda: '"""Doc."""\n', 6) + self.maybe(lambda: "from __future__ import annotations\n", 8)
        place = Place(self.chance.randint(2, 5))
        start = self.pick(self.function, self.function, self.function, self.class_, self.statement)
        return header + "".join(f"{line}\n" for line in start(place) + self.maybe_block(place, 3))

    # Statements, each as a list of logical lines

    def block(self, place):
        return [
            line for statement in self.some(lambda: self.statement(place), 1, 2 + self.one_in(4)) for line in statement
        ]

    def maybe_block(self, place, odds):
        return self.block(place.deeper()) if self.one_in(odds) else []

    def suite(self, header, place, first=()):
        if place.depth <= 0 or self.one_in(8):
            lines = [*first, *self.some(lambda: self.simple(place), 1, 2)]
            if self.one_in(2):
                return [f"{header}: {'; '.join(lines)}"]
        else:
            lines = [*first, *self.block(place)]
        return [f"{header}:", *(f"    {line}" for line in lines)]

    def optional_suite(self, header, place, odds=3):
        return self.suite(header, place) if self.one_in(odds) else []

    def statement(self, place):
        if place.depth <= 0 or self.one_in(3):
            return [self.simple(place)]
        forms = [self.if_, self.if_, self.while_, self.for_, self.try_, self.try_, self.with_, self.match]
        return self.pick(*forms, self.function, self.class_)(place)

    def simple(self, place):
        def value():
            return self.expression(replace(place, depth=self.pick(0, 0, 1, 1, 2, 3)))

        def target():
            return self.target(replace(place, depth=1))

        def single():
            return self.pick(
                self.name(), self.name(), f"self.{self.name()}", f"{self.name()}[{self.index(place.in_type())}]"
            )

        forms = [
            lambda: "pass",
            value,
            value,
            lambda: f"{' = '.join(self.some(target, 1, 2))} = {value()}",
            lambda: f"{self.name()} = {value()}",
            lambda: f"{self.name()}, {self.name()} = {value()}, {value()}",
            lambda: f"{single()} {self.pick(*BINARY)}= {value()}",
            lambda: f"{single()}: {self.expression(place.in_type())}{self.maybe(lambda: f' = {value()}')}",
            lambda: f"del {single()}",
            lambda: self.pick("raise", f"raise {value()}", f"raise {value()} from {value()}"),
            lambda: f"assert {value()}{self.maybe(lambda: f', {value()}')}",
            lambda: self.pick("import os", "import os.path as x", "from . import a, __p as b", "import __p.q.r as y"),
            lambda: f"type {self.name()}{self.type_parameters(place)} = {self.expression(place.in_type())}",
        ]
        if self.may(place.can_return):
            forms += [lambda: "return" if place.is_async_generator else f"return {self.maybe(value, 1.3)}"] * 4
        if self.may(place.can_break):
            forms += [lambda: self.pick("break", "continue")] * 5
        return self.pick(*forms)()

    def condition(self, place):
        return self.pick("0", "1", "True", "__debug__") if self.one_in(6) else self.expression(replace(place, depth=2))

    def if_(self, place):
        lines = self.suite(f"if {self.condition(place)}", place.deeper())
        lines += self.optional_suite(f"elif {self.condition(place)}", place.deeper(), 4)
        return lines + self.optional_suite("else", place.deeper())

    def loop(self, header, place):
        return self.suite(header, place.deeper(can_break=True)) + self.optional_suite("else", place.deeper(), 4)

    def while_(self, place):
        return self.loop(f"while {self.condition(place)}", place)

    def async_(self, place):
        return "async " if self.may(place.can_await) and self.one_in(2) else ""

    def for_(self, place):
        shallow = replace(place, depth=1)
        return self.loop(f"{self.async_(place)}for {self.target(shallow)} in {self.expression(shallow)}", place)

    def with_(self, place):
        shallow = replace(place, depth=1)
        items = self.some(lambda: self.expression(shallow) + self.maybe(lambda: f" as {self.target(shallow)}"), 1, 2)
        return self.suite(f"{self.async_(place)}with ({self.commas(items)})", place.deeper())

    def try_(self, place):
        inner, is_star = place.deeper(), self.one_in(5)
        handler = replace(inner, can_return=False, can_break=False) if is_star else inner
        lines, count = self.suite("try", inner), self.pick(0, 1, 1, 2)
        for index in range(count):
            clause = (
                f"{'*' * is_star} {self.expression(replace(place, depth=0))}{self.maybe(lambda: f' as {self.name()}')}"
            )
            is_bare = not is_star and self.may(index == count - 1) and self.one_in(3)
            lines += self.suite("except" if is_bare else f"except{clause}", handler)
        if count:
            lines += self.optional_suite("else", inner, 4)
        return lines + self.optional_suite("finally", inner, 3 if count else 1)

    def match(self, place):
        lines, count = [], self.chance.randint(1, 3)
        for index in range(count):
            guard = self.maybe(lambda: f" if {self.condition(place)}", 4)
            if self.may(guard or index == count - 1) and self.one_in(3):
                pattern = self.pick("_", self.name())
            else:
                pattern = self.pattern(self.names(3), 3, is_refutable=True)
            lines += self.suite(f"case {pattern}{guard}", place.deeper())
        return [f"match {self.expression(replace(place, depth=1))}:", *(f"    {line}" for line in lines)]

    def decorators(self, place):
        return [
            f"@{decorator}"
            for decorator in self.some(lambda: self.expression(replace(place, depth=1)), 0, 2 * self.one_in(4))
        ]

    def opening(self, place):
        """What a function or class body starts with."""
        lines = [self.pick('"Doc."', '"""  Doc.\n\n\tMore.\n   """', '"One."; "Two."')] if self.one_in(5) else []
        if self.one_in(6):
            lines.append(
                f"global {self.pick('c', 'y', '__p')}" if self.one_in(2) or not place.can_return else "nonlocal x"
            )
        return lines

    def function(self, place):
        is_async, yields = self.one_in(3), self.one_in(3)
        body = Place(place.depth - 1, True, False, is_async, yields, is_async_generator=is_async and yields)
        returns = self.maybe(lambda: f" -> {self.expression(place.in_type())}", 4)
        signature = f"{self.name()}{self.type_parameters(place)}({self.parameters(place, has_types=True)}){returns}"
        first = self.opening(place) + ["x = 0"] * self.one_in(2)
        return self.decorators(place) + self.suite(f"{'async ' * is_async}def {signature}", body, first)

    def class_(self, place):
        type_parameters = self.type_parameters(place)
        bases = self.maybe(lambda: self.arguments(place.in_type() if type_parameters else replace(place, depth=1)))
        header = f"class {self.pick('C', '_D', '__', self.name())}{type_parameters}({bases})"
        return self.decorators(place) + self.suite(header, Place(place.depth - 1, in_class=True), self.opening(place))

    def type_parameters(self, place):
        if not self.one_in(5):
            return ""
        parameters, has_default = [], False
        for name in self.chance.sample(["T", "__U", "a", "x"], self.chance.randint(1, 3)):
            stars, has_default = self.pick("", "", "*", "**"), (has_default and not self.may(False)) or self.one_in(4)
            bound = f": {self.expression(place.in_type())}" if not stars and self.one_in(2) else ""
            default = f" = {self.pick('', '*') * (stars == '*')}{self.expression(place.in_type())}" * has_default
            parameters.append(stars + name + bound + default)
        return f"[{self.commas(parameters)}]"

    def parameters(self, place, has_types):
        def typed(name):
            return name + self.maybe(lambda: f": {self.expression(place.in_type())}", 4) * has_types

        def default():
            return f"={self.expression(replace(place, depth=min(place.depth - 1, 1)))}"

        names, parts, has_default = self.names(4), [], False
        for _ in range(self.chance.randint(0, len(names))):
            has_default = has_default or self.one_in(4)
            parts.append(typed(names.pop()) + (default() if has_default else ""))
        if parts and self.one_in(5):
            parts.insert(self.chance.randint(1, len(parts)), "/")
        last = [f"**{typed(names.pop())}"] if names and self.one_in(3) else []
        if names:
            parts.append(f"*{typed(names.pop())}" if self.one_in(2) else "*")
        return ", ".join(parts + [typed(name) + self.maybe(default) for name in names] + last)

    # Patterns

    def pattern(self, names, depth, is_refutable=False):
        """A pattern that captures exactly `names`."""
        if not is_refutable and len(names) <= 1 and (depth <= 0 or self.one_in(2)):
            return names[0] if names else self.pick("_", *VALUE_PATTERNS)
        if not names and (depth <= 0 or self.one_in(3)):
            return self.pick(*VALUE_PATTERNS)
        form = self.pick("sequence", "mapping", "class", "or", "as") if depth > 0 else "sequence"
        if form == "or":
            orders = self.some(lambda: self.chance.sample(names, len(names)), 2, 3)
            return f"({f'{self.gap()}| '.join(self.pattern(order, depth - 1, True) for order in orders)})"
        if form == "as" and names:
            return f"({self.pattern(names[1:], depth - 1, is_refutable)} as {names[0]})"
        rest = [names[0]] if form != "class" and names and self.one_in(3) else []
        groups = [[name] for name in names[len(rest) :]] + [[]] * self.pick(0, 0, 1, 2)
        if depth > 0 and len(groups) > 1 and self.one_in(2):
            groups = [groups[0] + groups[1], *groups[2:]]
        parts = [self.pattern(group, depth - 1) for group in self.chance.sample(groups, len(groups))]
        if form == "class":
            positional = self.chance.randint(0, len(parts))
            named = [f"{name}={part}" for name, part in zip(NAMES, parts[positional:], strict=False)]
            return f"{self.pick('C', 'os.C')}({self.commas(parts[:positional] + named)})"
        if form == "mapping":
            pairs = zip(self.chance.sample(VALUE_PATTERNS, len(parts)), parts, strict=True)
            return f"{{{self.commas([f'{key}: {part}' for key, part in pairs] + [f'**{name}' for name in rest])}}}"
        for name in rest or ["_"] * self.one_in(3):
            parts.insert(self.chance.randint(0, len(parts)), f"*{name}")
        return f"[{self.commas(parts)}]"

    # Expressions, each fit to be an operand

    def target(self, place):
        if place.depth <= 0 or not self.one_in(3):
            return self.name()
        targets = self.some(lambda: self.target(place.deeper()))
        starred = [*targets, f"*{self.name()}"]
        forms = [f"({self.commas(targets)})", f"[{self.commas(self.chance.sample(starred, len(starred)))}]"]
        return self.pick(*forms, f"{self.name()}.{self.name()}", f"{self.name()}[{self.index(place.deeper())}]")

    def index(self, place):
        def bound():
            return self.maybe(lambda: self.expression(place))

        return self.pick(
            lambda: self.expression(place), lambda: ":".join(self.some(bound, 2, 3)), lambda: f"{bound()}:, 0"
        )()

    def arguments(self, place):
        positional = self.some(lambda: self.pick("", "", "", "*") + self.expression(place), 0, 2)
        keywords = [
            self.pick(f"{name}=", f"{name}=", "**") + self.expression(place) for name in self.names(2 * self.one_in(3))
        ]
        return self.commas(positional + keywords)

    def comprehension(self, place):
        brackets = self.pick("[]", "[]", "{}", "{:}", "()", "any()", "all()", "tuple()")
        can_assign = place.can_assign and not place.in_class and self.one_in(4)
        inside = Place(place.depth, can_await=place.can_await or "()" in brackets, can_assign=can_assign)
        text = self.expression(inside) + (f": {self.expression(inside)}" if ":" in brackets else "")
        for index in range(self.pick(1, 1, 1, 2, 3)):
            iterable = self.expression(replace(inside if index else place, can_assign=False))
            iterable = f"[{iterable}]" if self.one_in(4) else iterable
            is_async = self.may(inside.can_await) and self.one_in(6)
            text += (
                f"{self.gap()}{'async ' * is_async}for {self.target(replace(inside, can_assign=False))} in {iterable}"
            )
            text += "".join(
                f"{self.gap()}if {test}" for test in self.some(lambda: self.expression(inside), 0, self.pick(0, 1, 2))
            )
        return brackets[:-1].rstrip(":") + text + brackets[-1]

    def lambda_(self, place):
        body = Place(place.depth, can_yield=True, can_assign=place.can_assign)
        return f"(lambda {self.parameters(place, has_types=False)}: {self.expression(body)})"

    def expression(self, place):
        if place.depth <= 0 or self.one_in(4):
            return self.pick(*CONSTANTS, *READ_ONLY_NAMES) if self.one_in(3) else self.name()
        inner = place.deeper()

        def value():
            return self.expression(inner)

        def chain(operators):
            return f"({value()}{''.join(self.some(lambda: f'{self.gap()}{self.pick(*operators)} {value()}', 1, 2))})"

        def items():
            return self.commas(self.some(lambda: self.pick("", "", "", "*") + value(), 1, 4))

        forms = [
            lambda: chain(BINARY),
            lambda: chain(COMPARISONS),
            lambda: chain(["and", "or"]),
            lambda: chain(["and", "or"]),
            lambda: f"({self.pick('not ', 'not ', '-', '~', '+')}{value()})",
            lambda: f"({value()}{self.gap()}if {value()}{self.gap()}else {value()})",
            lambda: f"{self.name()}({self.arguments(inner)})",
            lambda: f"(({value()}){self.gap()}.{self.name()}{self.maybe(lambda: f'({self.arguments(inner)})')})",
            lambda: f"(super({self.pick('', '', 'C, self')}){self.gap()}.{self.name()}{self.pick('', '(a)')})",
            lambda: f"{value()}[{self.index(inner)}]",
            lambda: self.pick("({})", "[{}]", "{{{}}}").format(items()),
            lambda: f"{{{self.commas(self.some(lambda: self.pick(f'{value()}: ', '**') + value()))}}}",
            lambda: self.comprehension(inner),
            lambda: self.comprehension(inner),
            lambda: self.comprehension(inner),
            lambda: self.lambda_(inner),
            lambda: f"{self.pick('f', 't')}'a{{ {value()}{self.pick('', '!r', ':>3', '!s:{a}', '=')}}}'",
            lambda: f"('%s%%%-5r' % ({value()}, {value()}))",
        ]
        if self.may(place.can_assign):
            forms.append(lambda: f"({self.pick('c', 'y', '__p', 'w')} := {value()})")
        if self.may(place.can_await):
            forms += [lambda: f"(await {value()})"] * 2
        if self.may(place.can_yield):
            forms += [lambda: f"(yield {self.pick('', 'from ') * (not place.can_await)}{value()})"] * 2
        return self.pick(*forms)()
