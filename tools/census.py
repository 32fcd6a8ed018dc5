#!/usr/bin/env python3
"""Builds, loads and unloads mainline drivers, and prints the share that pass and what the rest lack.

A driver passes if it builds unmodified, `insmod` and `rmmod` succeed, and there is no finding.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TOOLS = Path(__file__).resolve().parent
LONGEST_RUN = 120  # Seconds.
# How `drydock build` names what it lacks, what only another module has, and any other error.
LACKED = re.compile(r"^  (\S+(?: \w\S*)?) +(?:\S+:\d+|module \S+)$|^note: \S+ uses (\w+),", re.M)
ERROR = re.compile(r"error: (.*)")


@dataclass
class Outcome:
    driver: str
    failed_to: str  # "build", "load", or nothing.
    reasons: list[str]

    @property
    def kind(self) -> str:
        parts = self.driver.split("/")
        return "/".join(parts[1:3]) if parts[1] == "net" else parts[1]


def try_driver(program: Path, tree: Path, driver: str) -> Outcome:
    def run(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run([program, *arguments], capture_output=True, text=True, errors="replace",
                              timeout=LONGEST_RUN, check=False)

    name = Path(driver).stem
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder) / f"{name}.ko"
        built = run("build", "--linux", tree, tree / driver, "-o", module)
        lacked = ["".join(found) for found in LACKED.findall(built.stderr)]
        if built.returncode:
            return Outcome(driver, "build", lacked or ERROR.findall(built.stderr)[:1])
        ran = run("run", "-c", f"insmod {name}.ko && rmmod {name}", module)
    if ran.returncode:
        return Outcome(driver, "load", lacked or ran.stderr.splitlines()[-1:])
    return Outcome(driver, "", [])


def print_table(outcomes: list[Outcome]) -> None:
    def row(label: str, group: list[Outcome]) -> None:
        built = sum(each.failed_to != "build" for each in group)
        passed = sum(not each.failed_to for each in group)
        print(f"| {label} | {len(group)} | {built} | {passed} | {passed / len(group):.0%} |")

    print("| Class | Drivers | Build | Load and unload | Share |\n|---|---|---|---|---|")
    for kind, _ in Counter(each.kind for each in outcomes).most_common():
        row(f"`{kind}`", [each for each in outcomes if each.kind == kind])
    row("All", outcomes)


def print_wanted(outcomes: list[Outcome], count: int) -> None:
    wanted = Counter(reason for each in outcomes for reason in each.reasons)
    print("\nMost wanted:")
    for reason, drivers in wanted.most_common(count):
        print(f"{drivers:4} {reason}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the paths that match this expression")
    parser.add_argument("--list", type=Path, default=TOOLS / "census-drivers.txt",
                        help="a file of paths in the Linux tree")
    parser.add_argument("--linux", type=Path, default=os.environ.get("DRYDOCK_LINUX"),
                        help="the Linux 6.12 tree; by default $DRYDOCK_LINUX, or what tools/mainline unpacks")
    parser.add_argument("--program", type=Path, default=TOOLS.parent / "build/drydock")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--wanted", type=int, default=30, help="how many missing names to print")
    parser.add_argument("--each", action="store_true", help="say why each driver fails")
    options = parser.parse_args()

    drivers = [line for line in options.list.read_text().split() if re.search(options.pattern, line)]
    if not drivers:
        sys.exit(f"no driver in {options.list} matches '{options.pattern}'")
    tree = options.linux or Path(subprocess.check_output([TOOLS / "mainline"], text=True).strip())
    with ThreadPoolExecutor(options.jobs) as pool:
        outcomes = list(pool.map(lambda driver: try_driver(options.program, tree, driver), drivers))
    for each in outcomes:
        if options.each and each.failed_to:
            print(f"{each.driver} does not {each.failed_to}: {', '.join(each.reasons)}")
    print_table(outcomes)
    print_wanted(outcomes, options.wanted)


if __name__ == "__main__":
    main()
