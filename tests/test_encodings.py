"""Coding declarations: each codec that Sapwood reads is compared with Python's on every sequence of bytes."""

import ast
import codecs
import encodings
import pkgutil
from encodings.aliases import aliases
from itertools import product
from random import Random

import pytest
from slips import cpython, differences, ours

HIGH = range(0x80, 0x100)
DIGITS = range(0x30, 0x3A)
ONE_BYTE = [
    *["ascii", "latin_1", "tis_620", "koi8_r", "koi8_u", "cp1125", "kz1048"],
    *(f"mac_{name}" for name in ("roman", "cyrillic", "iceland", "turkish", "romanian", "croatian")),
    *(f"iso8859_{number}" for number in range(2, 17) if number != 12),
    *(f"cp{number}" for number in range(1250, 1259)),
    *(
        f"cp{number}"
        for number in (437, 720, 737, 775, 850, 852, 855, 857, 858, 860, 861, 862, 863, 865, 866, 869, 874)
    ),
]
MULTIBYTE = ["gb2312", "gbk", "gb18030", "big5", "cp950", "shift_jis", "cp932", "euc_jp", "euc_kr", "cp949"]


def sequences(codec):
    """Every run of bytes that could be one character beyond ASCII, or the start of one."""
    for first in HIGH:
        yield bytes([first])
        if codec in MULTIBYTE and not decodes(bytes([first]), codec):
            yield from (bytes([first, second]) for second in range(0x30, 0x100))
    if codec == "euc_jp":
        yield from map(bytes, product([0x8F], range(0xA0, 0x100), range(0xA0, 0x100)))
    if codec == "euc_kr":
        letters = range(0xA1, 0xD5)
        yield from (
            bytes([0xA4, 0xD4, 0xA4, a, 0xA4, b, 0xA4, c]) for a, b, c in product(letters[:31], letters[29:], letters)
        )
    if codec == "gb18030":
        # Past the first plane the codes simply count up, so the ends of that range stand for it.
        yield from map(bytes, product([0x81, 0x82, 0x83, 0x84, 0x90, 0xE3], DIGITS, range(0x81, 0xFF), DIGITS))


def decodes(sequence, codec):
    try:
        return sequence.decode(codec)
    except UnicodeDecodeError:
        return ""


def beside(code, step):
    return code[:-1] + bytes([(code[-1] + step) % 256])


def program(codec, content):
    return b"# coding: %s\nr'''%s '''\n" % (codec.encode(), content)


@pytest.mark.parametrize("codec", ONE_BYTE + MULTIBYTE + ["utf8"])
def test_every_sequence(sapwood, tmp_path, codec):
    valid, invalid = [], []
    for sequence in sequences(codec):
        (valid if decodes(sequence, codec) else invalid).append(sequence)
    source = program(codec, b" ".join([bytes(range(1, 0x80)).replace(b"\r", b""), *valid]))
    assert ast.literal_eval(sapwood("literal", stdin=source)) == ast.parse(source).body[0].value.value

    # Each refusal takes a file, so of a long run of them only the ends and a sample are tried.
    refused = set(invalid)
    ends = [code for code in invalid if not {beside(code, -1), beside(code, 1)} <= refused]
    tried = ends + Random(codec).sample(invalid, min(len(invalid), 500))
    sources = [program(codec, code) for code in tried] + [
        b"#coding:%s\r\n#%s" % (codec.encode(), code) for code in tried[::9]
    ]
    assert differences(sapwood, tmp_path, sources) == []


def test_every_name(sapwood, tmp_path):
    known = {*aliases, *(module.name for module in pkgutil.iter_modules(encodings.__path__))}
    respelled = {
        form for name in known for form in (name.upper().replace("_", "-"), name.replace("_", "."), name + "-")
    }
    names = sorted(known | respelled | {"utf-8-unix", "Latin-1-dos", "utf8-sig", "nonesuch"})
    sources = [program(name, b"\xa5\xd0\x81") for name in names]
    supported = {codecs.lookup(codec).name for codec in [*ONE_BYTE, *MULTIBYTE, "utf_8", "utf_8_sig", "charmap"]}
    for name, source, (_, error) in zip(names, sources, ours(sapwood, tmp_path, sources), strict=True):
        if error and error[1].startswith("Sapwood cannot read"):
            assert codecs.lookup(name).name not in supported
        else:
            assert error == cpython(source)[1], name


def test_where_a_declaration_counts(sapwood, tmp_path):
    marks = [b"", codecs.BOM_UTF8]
    lines = [b"", b" \f", b"#!python \xe9", b"x = 1", b"# coding=utf-8", b" #coding:\tlatin-1", b"x # coding: ascii"]
    tails = [b"'\xe9'", b"'\xc3\xa9' # \xff", b"'\xc3\xa9' \0", b"\xc3\xa9"]
    forms = product(marks, [b"\n", b"\r\n", b"\r"], lines, lines, tails)
    assert differences(sapwood, tmp_path, [mark + end.join(rest) for mark, end, *rest in forms]) == []
