#!/usr/bin/env python3
"""Runs clang-tidy on every file of a build, or on those named: tidy.py BUILD [FILE...]

A file that has passed is not checked again until it, a header or the configuration changes.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

# Earlier versions also analyse the system's headers, which takes several times as long.
TIDY = "clang-tidy-22"
ROOT = Path(__file__).resolve().parents[2]
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "drydock/tidy"


def output(*command: str | Path, folder: str | None = None) -> bytes:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout


def compiler_command(entry: dict[str, Any]) -> list[str]:
    """Without its input, its output, the precompiled header and the options that only GCC has."""
    command = shlex.join(entry["arguments"]) if "arguments" in entry else entry["command"]
    words = shlex.split(command)
    dropped = {n - back for n, word in enumerate(words) if word.endswith("cmake_pch.hxx") for back in (0, 1)}
    dropped |= {n + ahead for n, word in enumerate(words) if word == "-o" for ahead in (0, 1)}
    return [word for n, word in enumerate(words)
            if n not in dropped and word != entry["file"] and not word.startswith("-mstringop")]


def fingerprint(entry: dict[str, Any]) -> str:
    rule = output(*compiler_command(entry), entry["file"], "-MM", folder=entry["directory"]).decode()
    files = [Path(entry["directory"], name) for name in shlex.split(rule.replace("\\\n", ""))[1:]]
    files += [file for folder in Path(entry["file"]).parents if (file := folder / ".clang-tidy").exists()]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def check(entry: dict[str, Any]) -> bool:
    stamp = PASSED / fingerprint(entry)
    if stamp.exists():
        return True
    result = subprocess.run(
        [TIDY, "--quiet", entry["file"], "--", *compiler_command(entry)[1:], "-Wno-everything"],
        cwd=entry["directory"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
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
