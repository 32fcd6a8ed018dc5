#!/usr/bin/env python3
"""Times build/drydock beside QEMU and lwIP, prints the ratios from this one run, and then runs scaling.py.

drydock is timed as a whole process, from start to exit, and each figure is the median of several
runs. A replay counts only if every request was answered. The peers' rates leave out their start-up.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import scaling
from arm_code import time_arm_code

ROOT = Path(__file__).resolve().parents[2]
DRYDOCK = ROOT / "build/drydock"
QEMU = ROOT / "tools/bench/peers/qemu_linux.py"
STACK_PEERS = ROOT / "tools/bench/peers/stack-peers"
FEC = "drivers/net/ethernet/freescale"
FRAMES = {64: 2_000_000, 1514: 200_000}
BULK = 64 << 20


def output(*command: object, check: bool = True) -> str:
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if check and result.returncode:
        sys.exit(f"{command[0]} failed:\n{result.stderr}")
    return result.stdout


def median_seconds(action: Callable[[], object], runs: int) -> float:
    samples = []
    for _ in range(runs):
        start = time.perf_counter()
        action()
        samples.append(time.perf_counter() - start)
    return statistics.median(samples)


def generate(work: Path, count: int, size: int) -> Path:
    capture = work / f"{count}x{size}.pcap"
    output(STACK_PEERS, "gen", capture, count, size)
    return capture


def replay(capture: Path, *options: object) -> None:
    result = json.loads(output(DRYDOCK, "replay", capture, "-o", os.devnull, "--json", "-", *options))
    if result["fates"] != {"delivered": result["frames_in"]} or result["frames_out"] < result["frames_in"]:
        sys.exit(f"not every request was answered: {result}")


def peak_mib(capture: Path) -> float:
    # A child that is forked from here would inherit this script's own peak.
    with tempfile.NamedTemporaryFile("r") as report:
        output("/usr/bin/time", "-f", "%M", "-o", report.name, DRYDOCK, "replay", capture, "-o", os.devnull)
        return int(report.read()) / 1024


def edit(source: Path) -> None:
    with source.open("a") as file:
        file.write(f"/* {time.time_ns()} */\n")


def row(what: str, ours: str, peer: str = "", ratio: float | None = None) -> None:
    print(f"| {what} | {ours} | {peer} | {'' if ratio is None else f'{ratio:.3g}×'} |", flush=True)


def time_echoes(work: Path, qemu: Any, fec: Path) -> None:
    for size, count in FRAMES.items():
        capture = generate(work, count, size)
        # Only the TAP peer, which is not used here, needs privileges and can fail.
        lwip = json.loads(output(STACK_PEERS, "bench", capture, 3, check=False))["lwip"]["frames_per_s"]
        emulated = qemu["icmp_echo_64" if size == 64 else "icmp_echo_1500"]["per_s"]
        for what, options, peer, theirs in (("`enet`", (), "QEMU", emulated),
                                            ("mainline's `fec`", ("-m", fec), "QEMU", emulated),
                                            ("`enet`, checks off", ("--checks", "off"), "lwIP", lwip)):
            rate = count / median_seconds(lambda: replay(capture, *options), 5)
            row(f"{size}-byte echoes, {what}", f"{rate / 1e6:.2f} M/s", f"{peer} {theirs / 1e6:.3g} M/s",
                rate / theirs)
        memory = peak_mib(capture)
        row(f"Peak memory, {count:,} frames of {size} bytes", f"{memory:.1f} MiB",
            f"QEMU {qemu['peak_rss_mib']:.0f} MiB", qemu["peak_rss_mib"] / memory)
        capture.unlink()


def time_edits(work: Path, qemu: Any, linux: Path, ping: Path) -> None:
    enet = Path(shutil.copytree(ROOT / "drivers/net/enet", work / "enet"))
    fec = work / "fec"
    fec.mkdir()
    for name in "fec.h", "fec_main.c", "fec_ptp.c":
        shutil.copy(linux / FEC / name, fec)
    (fec / "Kbuild").write_text("obj-m := fec.o\nfec-y := fec_main.o fec_ptp.o\n")

    def edit_and_ping(folder: Path, *sources: str) -> None:
        for source in sources:
            edit(folder / source)
        replay(ping, "-m", folder, "--linux", linux)

    row("Edit one file of `enet`, see a reply",
        f"{median_seconds(lambda: edit_and_ping(enet, 'rx.c'), 5):.2f} s")
    ours = median_seconds(lambda: edit_and_ping(fec, "fec_main.c", "fec_ptp.c"), 3)
    theirs = median_seconds(lambda: output(QEMU, "build-module", fec, work), 1)
    theirs += qemu["boot_to_first_ping"]["wall_s"]
    row("Rebuild mainline's `fec`, see a reply", f"{ours:.2f} s", f"QEMU {theirs:.2f} s", theirs / ours)


def time_script(script: str, *options: object) -> float:
    return median_seconds(lambda: output(DRYDOCK, "run", "-c", f"set -e; {script}", *options), 3)


def time_tcp(qemu: Any) -> None:
    for way, key, script in (
            ("to", "tcp_to_guest", f"nc 192.0.2.1 19 </dev/null | head -c {BULK} >/dev/null"),
            ("from", "tcp_from_guest", f"head -c {BULK} /dev/zero | nc 192.0.2.1 9")):
        ours, theirs = BULK * 8e-6 / time_script(script), qemu[key]["mbit_per_s"]
        row(f"TCP {way} the board", f"{ours:.0f} Mbit/s", f"QEMU {theirs:.0f} Mbit/s", ours / theirs)


def time_card(work: Path) -> None:
    card = work / "card.img"
    output("/sbin/mkfs.vfat", "-C", card, 4 * BULK // 1024)
    mount = "mount /dev/mmcblk0 /mnt"
    output(DRYDOCK, "run", "--sd", card, "-c", f"{mount}; head -c {BULK} /dev/urandom >/mnt/a")
    row("Copy 64 MiB on vfat", f"{time_script(f'{mount}; cp /mnt/a /mnt/b', '--sd', card):.2f} s")


def time_sweep() -> None:
    command = DRYDOCK, "sweep", "-m", DRYDOCK.parent / "share/drydock/modules/enet.ko", "--json", "-"
    runs = json.loads(output(*command))["runs"]
    row("Sweep `enet`", f"{runs / median_seconds(lambda: output(*command), 3):.0f} runs/s")


def time_scaffold(work: Path) -> None:
    folder = work / "adder"
    output(DRYDOCK, "new", "platform", folder)

    def edit_and_test(name: str) -> None:
        with (folder / name).open("a") as file:
            file.write(f"long edit_{time.time_ns()};\n")
        output(DRYDOCK, "test", folder)

    output(DRYDOCK, "test", folder)
    for what, name in ("driver", "adder.c"), ("model", "adder.cc"):
        seconds = median_seconds(lambda: edit_and_test(name), 3)
        row(f"Edit a scaffold's {what}, see its tests pass", f"{seconds:.2f} s")


def main() -> None:
    output("bash", "-c", '. "$0" && need_packages chromium-driver dosfstools python3-selenium time',
           ROOT / "tools/dev/packages.sh")
    linux = Path(output(ROOT / "tools/mainline").strip())
    print("Timing QEMU. The first run also fetches it and its kernel.", file=sys.stderr)
    qemu = json.loads(output(QEMU, "bench"))
    print("| Work | drydock | Peer | Times better |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        ping = generate(work, 1, 64)
        start, boot = median_seconds(lambda: replay(ping), 101), qemu["boot_to_first_ping"]["wall_s"]
        row("Start to first reply", f"{start * 1e3:.1f} ms", f"QEMU {boot * 1e3:.0f} ms", boot / start)
        fec = work / "mainline.ko"
        output(DRYDOCK, "build", linux / FEC / "fec_main.c", linux / FEC / "fec_ptp.c",
               "--linux", linux, "-o", fec)
        time_echoes(work, qemu, fec)
        time_tcp(qemu)
        time_card(work)
        time_sweep()
        time_edits(work, qemu, linux, ping)
        time_scaffold(work)
        print(output("env", f"PYTHONPATH={ROOT / 'tools/dev'}", ROOT / "tools/bench/teaching.py",
                     generate(work, 1_000_000, 64)), end="")
        time_arm_code(DRYDOCK, work, boot, output, median_seconds, row)
    print()
    scaling.main()


if __name__ == "__main__":
    main()
