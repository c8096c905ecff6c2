"""Maturin's build backend, and the `sapwood` command added to each wheel.

Maturin puts either an extension or a program in a wheel. An entry point would do without the program, but would start
an interpreter first, which takes ten times as long as most commands.
"""

import base64
import hashlib
import itertools
import json
import subprocess
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import maturin
from maturin import build_sdist as build_sdist
from maturin import prepare_metadata_for_build_editable as prepare_metadata_for_build_editable
from maturin import prepare_metadata_for_build_wheel as prepare_metadata_for_build_wheel

Settings = Mapping[str, Any] | None


def build_wheel(wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None) -> str:
    name: str = maturin.build_wheel(wheel_directory, config_settings, metadata_directory)
    _add_script(Path(wheel_directory, name), _build_command(config_settings))
    return name


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    name: str = maturin.build_editable(wheel_directory, config_settings, metadata_directory)
    _add_script(Path(wheel_directory, name), _build_command(config_settings))
    return name


def _build_command(settings: Settings) -> Path:
    """Builds the program with the profile and for the target that maturin was asked for."""
    arguments = [part for word in maturin.get_maturin_pep517_args(settings) for part in word.split("=", 1)]
    given = dict(itertools.pairwise(arguments))
    command = ["cargo", "build", "--locked", "--package", "sapwood", "--message-format", "json-render-diagnostics"]
    command += ["--profile", given.get("--profile", "release")]
    command += ["--target", given["--target"]] if "--target" in given else []
    messages = map(json.loads, subprocess.check_output(command).splitlines())
    return next(Path(message["executable"]) for message in messages if message.get("executable"))


def _add_script(wheel: Path, program: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        members = [(member, archive.read(member)) for member in archive.infolist()]
    record, listing = next(pair for pair in members if pair[0].filename.endswith(".dist-info/RECORD"))
    script = zipfile.ZipInfo(record.filename.replace(".dist-info/RECORD", f".data/scripts/{program.name}"))
    script.external_attr = 0o100755 << 16
    contents = program.read_bytes()
    digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=").decode()
    listing = f"{script.filename},sha256={digest},{len(contents)}\n".encode() + listing
    with zipfile.ZipFile(wheel, "w") as archive:
        for member, data in [(script, contents), *members]:
            archive.writestr(member, listing if member is record else data, zipfile.ZIP_DEFLATED)
