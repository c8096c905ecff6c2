"""`literal` against `ast.literal_eval`."""

import ast
import json

import pytest

ACCEPTED = [
    " \t {'k': (set(), ..., -0.0, b'a' b'b')}\n",
    "[None, True, +1, -2.50, 1e999, 0x_ff, -9223372036854775808, 10_000_000_000_000_000_000, u'\\ud800水', (), (1,)]",
    "1 + 2j, -1.5 - 0j, -0j, 0 - 1e999j, (-1) + (2j), -0.0 + 0j",
    "{1: 'a', 1.0: 'b', True: 'c', (1, 2): 0, (1.0, 2 + 0j): 1, 'a': 1, b'a': 2}",
    "{" + "".join(f"{key}: {key}, " for key in [*range(40), 7.0, 2**70, 2.0**70, -0.0, "(1, 0j)", "(True, 0)"]) + "}",
    "{0, 1, 1.0, 2}",
    "# note\n[\n 1,  # one\n]\n\n",
    "ｓｅｔ()",
    "[" * 200 + "]" * 200,
]
REFUSED = ["x", "__import__('os').getcwd()", "set([1])", "set(a=1)", "frozenset()", "f'a'", "[1, [2, *a], 3]", "{**{}}"]
REFUSED += ["1 + 2", "1j + 1", "1j + 1j", "1 + -2j", "1 * 2j", "--1", "-True", "~1", "not 1", "-'a'", "'a' + 1j"]
REFUSED += [
    "{(1, [2]): 'x'}",
    "{{}}",
    "{[], x}",
    "{[]: x}",
    "\n\n(lambda a, b, c=1: [a, b, c])",
    "1" + "0" * 400 + "+1j",
]
REFUSED += ["0x" + "f" * 4000]
MALFORMED = ["", "1 2", "[1", "x = 1", "\n 1", "1" * 4301, "[" * 201 + "]" * 201, "1\0"]


@pytest.mark.parametrize("text", ACCEPTED)
def test_values(sapwood, text):
    assert sapwood("literal", stdin=text) == repr(ast.literal_eval(text)) + "\n"


@pytest.mark.parametrize("text", REFUSED + MALFORMED, ids=lambda text: ascii(text[:30]))
def test_refusals(sapwood, text):
    with pytest.raises((SyntaxError, ValueError, TypeError, OverflowError)) as caught:
        repr(ast.literal_eval(text))
    refused = sapwood.run("literal", stdin=text, status=1)
    message = f"{caught.typename}: {getattr(caught.value, 'msg', caught.value)}"
    assert refused.out == "" and message[:200] in refused.err


def test_the_refused_node_is_marked(sapwood):
    assert "1 | [1, f(2), 3]\n  |     ^^^^\n" in sapwood.run("literal", "-c", "[1, f(2), 3]", status=1).err


@pytest.mark.parametrize(
    "text", ["-" * 7000 + "1", "-" * 300_000 + "1", "+".join("1" * 90_000), f"f('{'a' * 10**6}')"], ids=len
)
def test_long_input_gets_a_short_refusal(sapwood, text):
    assert len(sapwood.run("literal", stdin=text, status=1).err) < 1000


def test_set_members_keep_their_order(sapwood):
    assert sapwood("literal", "-c", "{'b', 3, 'a', 3.0, 1}") == "{'b', 3, 'a', 1}\n"


def test_keys_that_collide_in_cpython(sapwood):
    text = "{" + ", ".join(str(index * (2**61 - 1)) for index in range(200_000)) + "}\n"
    is_same = sapwood("literal", stdin=text) == text
    assert is_same


def test_json(sapwood):
    value = {"a": [1, (2.5, None)], 3: 'é\n"\\\x01', None: True, 1e22: 10**30, False: {}}
    assert sapwood("literal", "--json", stdin=repr(value)) == json.dumps(value, ensure_ascii=False) + "\n"
    assert sapwood("literal", "--json", "-c", r"{1e999, '\udc00'}") == '[1e999, "\\udc00"]\n'


@pytest.mark.parametrize("text", ["[b'a']", "1j", "...", "{(1,): 2}"])
def test_what_json_lacks(sapwood, text):
    with pytest.raises(TypeError) as caught:
        json.dumps(ast.literal_eval(text))
    refused = sapwood.run("literal", "--json", "-c", text, status=1)
    assert refused.out == "" and str(caught.value) in refused.err
