#!/usr/bin/python3
"""Prints run.py's rows for reports and lessons: teaching.py CAPTURE, which has a million frames."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from browser import chromium, open_view

DRYDOCK = Path(__file__).resolve().parents[2] / "build/drydock"
VIEWS = "summary", "objects", "calls", "packets", "rings", "registers", "timeline", "memory", "mounts"


def seconds(*arguments: str | Path, cache: Path | None = None) -> float:
    start = time.perf_counter()
    subprocess.run([DRYDOCK, *arguments], check=True, capture_output=True,
                   env=os.environ | ({"XDG_CACHE_HOME": str(cache)} if cache else {}))
    return time.perf_counter() - start


def row(what: str, figure: str) -> None:
    print(f"| {what} | {figure} | | |", flush=True)


def time_report(capture: Path, work: Path) -> None:
    report = work / "report.html"
    recording = seconds("replay", capture, "-o", os.devnull, "--report", report)
    row("Replay a million frames with `--report`", f"{recording:.1f} s, {report.stat().st_size / 1e6:.1f} MB")
    times = []
    with chromium() as browser:
        for view in VIEWS:
            start = time.perf_counter()
            open_view(browser, report, view)
            times.append(time.perf_counter() - start)
    row("Open that report in Chromium, at its slowest view", f"{max(times):.2f} s")


def time_lesson(source: Path, work: Path) -> float:
    """With an empty cache, so that both the solution and its checks are compiled."""
    learn = "learn", source.name, "--folder", str(work)
    seconds(*learn, "--solution")
    shutil.copytree(work / source.name / "solution", work / source.name, dirs_exist_ok=True)
    return statistics.median(seconds(*learn, cache=work / f"cache-{source.name}-{run}") for run in range(3))


def main(capture: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        time_report(capture, Path(folder))
        sources = (DRYDOCK.parent / "share/drydock/lessons").glob("*/Kbuild")
        slowest = max(time_lesson(source.parent, Path(folder)) for source in sources)
        row("Check the slowest kernel lesson, with an empty cache", f"{slowest:.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
