#!/usr/bin/env python3
"""Prints the time for each item of work, and the peak memory, at one size and at ten times that."""

import gzip
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import captures

HERE = Path(__file__).resolve().parent
DRYDOCK = HERE.parents[1] / "build/drydock"
SIZES = 10_000, 100_000
CYCLE = ("rmmod enet; insmod enet.ko; ip address add 192.0.2.2/24 dev eth0; ip link set eth0 up; sleep 3; "
         "ping -q -c 1 192.0.2.1 >/dev/null\n")

Arguments = Sequence[str | Path]


def measure(arguments: Arguments, runs: int) -> tuple[float, float]:
    """The least time in seconds, and the peak memory in MiB."""
    times = []
    with tempfile.NamedTemporaryFile("r") as peak:
        for _ in range(runs):
            start = time.perf_counter()
            result = subprocess.run(["/usr/bin/time", "-f", "%M", "-o", peak.name, DRYDOCK, *arguments],
                                    capture_output=True, text=True)
            times.append(time.perf_counter() - start)
            if result.returncode:
                raise SystemExit(f"{arguments}:\n{result.stdout[-2000:]}{result.stderr[-2000:]}")
        if "--json" in arguments and not json.loads(result.stdout)["frames_out"]:
            raise SystemExit(f"{arguments}: the board did not answer")
        return min(times), int(peak.read()) / 1024


def row(what: str, arguments_for: Callable[[int], Arguments], sizes: Sequence[int] = SIZES,
        items: int | None = None, runs: int = 3) -> None:
    cells = []
    for size in sizes:
        seconds, memory = measure(arguments_for(size), runs)
        cells.append(f"{size:,}: {seconds / (items or size) * 1e6:.3g} µs, {memory:.0f} MiB")
    print(f"| {what} | {' | '.join(cells)} |", flush=True)


def replay(capture: Path, *options: str) -> Arguments:
    return "replay", capture, "--json", "-", *(options or ("-o", os.devnull))


def time_replays(work: Path) -> None:
    capture = work / "capture"
    for what, kind in ("A UDP request and its answer", captures.udp_exchange), \
                      ("A short TCP flow", captures.tcp_flow):
        row(what, lambda size: replay(captures.write(capture, kind, size), "--compare"))
    for what, kind, pause in (("An echo of any size, from one of 100 hosts", captures.ping, 0),
                              ("The same, one a second", captures.ping, 10**9),
                              ("An echo in three fragments", captures.fragmented_echo, 0),
                              ("An IPv6 echo", captures.ipv6_echo, 0)):
        row(what, lambda size: replay(captures.write(capture, kind, size, pause)))

    def as_pcapng(size: int) -> Arguments:
        subprocess.run(["editcap", captures.write(capture, captures.ipv6_echo, size), work / "in.pcapng"],
                       check=True)
        return replay(work / "in.pcapng", "-o", str(work / "out.pcapng"))

    def gzipped(size: int) -> Arguments:
        capture.write_bytes(gzip.compress(captures.write(capture, captures.ipv6_echo, size).read_bytes()))
        return replay(capture)

    row("The same from pcapng, to pcapng with fates", as_pcapng)
    row("The same from gzip", gzipped)


def time_kernel(work: Path) -> None:
    many, total = work / "many", 300_000
    subprocess.run(["arm-linux-gnueabihf-gcc", "-O2", "-static", "-o", many, HERE / "many.c"], check=True)
    for what, mode in ("A look-up in a tmpfs folder of so many", "files"), \
                      ("Mapping and faulting one page of so many", "maps"):
        row(what, lambda size: ("run", "-c", f"./many {mode} {size} {total // size}", many), (1000, 10_000),
            total)

    def cycles(size: int) -> Arguments:
        # The script is as long either way, so that only the cycles differ.
        (work / "cycles").write_text("set -e\n" + CYCLE * size + f"#{CYCLE}" * (10_000 - size))
        return "run", work / "cycles", DRYDOCK.parent / "share/drydock/modules/enet.ko"

    row("A cycle of unload, load, link and ping", cycles, (1000, 10_000), runs=1)


def main() -> None:
    print("| Work | Usual size | Ten times that |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        time_replays(Path(folder))
        time_kernel(Path(folder))


if __name__ == "__main__":
    main()
