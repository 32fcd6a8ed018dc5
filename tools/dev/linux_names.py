#!/usr/bin/env python3
"""Writes tools/linux-names.txt.gz from a Linux tree: linux_names.py TREE

The list lets `drydock build` tell a name that Linux has and we lack from a user's typing mistake.
It holds only names: Linux's headers, and what they declare that some driver uses.
"""

import gzip
import re
import sys
from collections.abc import Iterator
from pathlib import Path

OUTPUT = Path(__file__).resolve().parents[1] / "linux-names.txt.gz"
API_FOLDERS = ("linux", "net", "asm-generic", "kunit", "uapi/linux", "uapi/asm-generic")
USERS = ("drivers", "samples", "lib", "fs")
# Each of these has more names than all the rest, and describes one device or subsystem.
SKIPPED = re.compile(r"/(mfd|mlx[45]|qed|habanalabs|gpu|staging|wireless|infiniband|scsi|media)/")

COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.S)
WORD = re.compile(r"[A-Za-z_]\w*")
DECLARATIONS = [
    re.compile(pattern, re.M)
    for pattern in (
        r"^#\s*define\s+(\w+)",
        r"^(?:\w[\w\s*]*?[\s*])?(\w+)\s*\(",  # A function.
        r"^\t([A-Z]\w+)\s*(?:,|=|$)",  # An enumerator.
        r"^(?:typedef|extern|\})[^;(]*?(\w+)(?:\[[^;]*)?;",
    )
]
TYPE = re.compile(r"^(?:typedef )?((?:struct|enum|union) (\w+))\s*\{(.*?)^\}", re.M | re.S)
MEMBER = re.compile(r"\(\*(\w+)\)\s*\(|(\w+)\s*(?:\[[^;\n]*\]|:\s*\d+)?\s*;")


def code_of(path: Path) -> str:
    return COMMENT.sub("", path.read_text(errors="replace"))


def declared_in(code: str, used: set[str]) -> Iterator[str]:
    for pattern in DECLARATIONS:
        yield from (name for name in pattern.findall(code) if name in used)
    for type_name, tag, body in TYPE.findall(code):
        if tag in used:
            yield type_name
            members = (pointer or plain for pointer, plain in MEMBER.findall(body))
            yield from (f"{type_name}.{name}" for name in members if name in used)


def header_names(root: Path) -> Iterator[str]:
    for path in root.rglob("*.h"):
        name = str(path.relative_to(root))
        yield name
        yield name.removeprefix("uapi/").replace("asm-generic/", "asm/")


def main(tree: Path) -> None:
    used: set[str] = set()
    for folder in USERS:
        for path in (tree / folder).rglob("*.c"):
            if not SKIPPED.search(str(path.relative_to(tree))):
                used.update(WORD.findall(code_of(path)))

    arm = tree / "arch/arm/include"
    names = {*header_names(tree / "include"), *header_names(arm)}
    for root in (arm, *(tree / "include" / folder for folder in API_FOLDERS)):
        for path in root.rglob("*.h"):
            if not SKIPPED.search(str(path.relative_to(tree))):
                names.update(declared_in(code_of(path), used))
    OUTPUT.write_bytes(gzip.compress("".join(f"{name}\n" for name in sorted(names)).encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
