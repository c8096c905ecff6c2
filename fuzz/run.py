"""Fuzzes one target, starting from its seeds: `python fuzz/run.py TARGET [SECONDS]`. See README.md."""

import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
GRAMMAR = HERE.parent / "tests" / "data" / "grammar.txt"
SEEDS = {"parser": GRAMMAR, "compiler": GRAMMAR}


def main(target: str, seconds: str = "600") -> int:
    text = SEEDS.get(target, HERE / "seeds" / f"{target}.txt").read_text(encoding="utf-8")
    corpus = HERE / "corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(re.split(r"(?<!\n)\n\n(?!\n)", text)):
        (corpus / f"seed-{number}").write_bytes(seed.encode())
    words = sorted(set(re.findall(r"\w+|[^\w\s]{1,3}", text)))
    dictionary = corpus.with_suffix(".dict")
    dictionary.write_text("".join('"\\x' + word.encode().hex(" ").replace(" ", "\\x") + '"\n' for word in words))
    limits = [f"-max_total_time={seconds}", "-max_len=600", "-len_control=0", "-timeout=10", "-rss_limit_mb=2048"]
    build = ["--sanitizer", "none", "--codegen-units", "8", "--fuzz-dir", str(HERE)]
    return subprocess.call(["cargo", "+nightly", "fuzz", "run", *build, target, "--", f"-dict={dictionary}", *limits])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
