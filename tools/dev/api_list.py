#!/usr/bin/env python3
"""Writes docs/api.md from the headers. With --check, fails if that would change it."""

import gzip
import re
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = ROOT / "kernel/include"
PAGE = ROOT / "docs/api.md"

INTRODUCTION = """# The kernel API

These are the headers of Linux 6.12 that a driver can include, with the functions and function-like
macros of each. The headers in `kernel/include` give each one's contract, and have the structs and
constants. `tools/dev/api_list.py` writes this page.
"""

MACRO = re.compile(r"^#define (?:(\w+)\(|([a-z]\w*)\s)", re.M)
FUNCTION = re.compile(r"^/\* (.+):\d+:\w+ \*/[^(]*?(\w+) \(", re.M)


def names_by_header(headers: list[Path]) -> dict[Path, set[str]]:
    names = {path: {"".join(found) for found in MACRO.findall(path.read_text())} for path in headers}
    # The compiler also sees the functions that macros define. As in Linux, a binding's constants
    # may clash with the kernel's own.
    compiled = [path for path in headers if "dt-bindings" not in path.parts]
    with tempfile.NamedTemporaryFile("r") as listing:
        subprocess.run(["gcc", "-nostdinc", "-ffreestanding", "-fsyntax-only", f"-I{INCLUDE}", "-aux-info",
                        listing.name, "-xc", "-"],
                       input="".join(f'#include "{path}"\n' for path in compiled), text=True, check=True)
        for path, name in FUNCTION.findall(listing.read()):
            names.get(Path(path), set()).add(name)
    # A name with underscores in front is our own helper, unless Linux has it too.
    linux = set(gzip.decompress((ROOT / "tools/linux-names.txt.gz").read_bytes()).decode().split("\n"))
    return {path: {name for name in found if name[0] != "_" or name in linux}
            for path, found in names.items()}


def paragraph(text: str) -> str:
    return "\n" + textwrap.fill(text, 100, break_on_hyphens=False) + "\n"


def page() -> str:
    config = (INCLUDE / "drydock/config.h").read_text()
    text = INTRODUCTION + "\n## Configuration\n"
    text += paragraph("On: " + ", ".join(f"`{name}`" for name in re.findall(r"#define (\w+)", config)) + ".")
    text += paragraph("All else is off. For these options, the headers do what Linux's do without them:")
    text += "\n| Off | So |\n|---|---|\n"
    for option, effect in re.findall(r"/\* (\w+) is not set: (.*?) \*/", config, re.S):
        text += f"| `{option}` | {' '.join(effect.replace(' * ', ' ').split())} |\n"

    bare = []
    headers = sorted(path for path in INCLUDE.rglob("*.h") if path.parent.name != "drydock")
    for path, found in names_by_header(headers).items():
        header = path.relative_to(INCLUDE)
        if names := sorted(found, key=str.swapcase):
            text += f"\n## {header}\n" + paragraph(" ".join(f"`{name}`" for name in names))
        else:
            bare.append(f"`{header}`")
    return text + "\n## Headers with only types, constants or other headers\n" + paragraph(" ".join(bare))


if __name__ == "__main__":
    if "--check" not in sys.argv:
        PAGE.write_text(page())
    elif PAGE.read_text() != page():
        sys.exit("docs/api.md is out of date: run tools/dev/api_list.py")
