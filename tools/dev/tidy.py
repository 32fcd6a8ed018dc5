#!/usr/bin/env python3
"""Runs clang-tidy on every file of a build, or on those named: tidy.py BUILD [FILE...]

A file that has passed is not checked again until it, a header or the configuration changes.
"""

import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

# Earlier versions also analyse the system's headers, which takes several times as long.
TIDY = "clang-tidy-22"
CLANG = "clang++-22"
ROOT = Path(__file__).resolve().parents[2]
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "drydock/tidy"
SCRATCH = tempfile.TemporaryDirectory()
PRECOMPILING = threading.Lock()


def compiler_command(entry: dict[str, Any]) -> tuple[list[str], str]:
    """Without its input, its output and what only GCC takes; and the header that it precompiles."""
    words = entry.get("arguments") or shlex.split(entry["command"])
    header = next((word for word in words if word.endswith("cmake_pch.hxx")), "")
    pairs = {n + 1 for n, word in enumerate(words) if word == "-o"} | {words.index(header) if header else -1}
    return [word for n, word in enumerate(words) if not pairs & {n, n + 1} and word != entry["file"]
            and not word.startswith("-mstringop")], header


def fingerprint(entry: dict[str, Any]) -> str:
    rule = subprocess.check_output([*compiler_command(entry)[0], entry["file"], "-MM"],
                                   cwd=entry["directory"], text=True)
    files = [Path(entry["directory"], name) for name in shlex.split(rule.replace("\\\n", ""))[1:]]
    files += [file for folder in Path(entry["file"]).parents if (file := folder / ".clang-tidy").exists()]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


@functools.cache
def precompiled(header: str, *options: str) -> str:
    output = tempfile.mkstemp(".pch", dir=SCRATCH.name)[1]
    subprocess.check_call([CLANG, *options, "-fpch-instantiate-templates", "-xc++-header", header,
                           "-o", output])
    return output


def check(entry: dict[str, Any]) -> bool:
    stamp = PASSED / fingerprint(entry)
    if stamp.exists():
        return True
    command, header = compiler_command(entry)
    options = [*command[1:], "-Wno-everything", "-Wc++11-narrowing"]
    if header:
        with PRECOMPILING:
            options += ["-include-pch", precompiled(header, *options)]
    result = subprocess.run([TIDY, "--quiet", entry["file"], "--", *options], cwd=entry["directory"],
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode:
        print(result.stdout, flush=True)
    else:
        stamp.touch()
    return result.returncode == 0


def main(build: Path, wanted: set[Path]) -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    databases = [build / "compile_commands.json", *build.glob("drivers/*/compile_commands.json")]
    jobs = [entry for database in databases for entry in json.loads(database.read_text())
            if build not in (file := Path(entry["file"])).parents and (not wanted or file in wanted)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failed = list(pool.map(check, jobs)).count(False)
    print(f"clang-tidy: {len(jobs)} files, {failed} with problems")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), {Path(name).resolve() for name in sys.argv[2:]}))
