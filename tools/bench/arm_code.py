"""The rows for ARM code. Compute-bound work is timed beside qemu-user, with start-up in both."""

import random
import shutil
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
ARCHITECTURES = {"armhf": ("arm-linux-gnueabihf-gcc", "qemu-arm"),
                 "arm64": ("aarch64-linux-gnu-gcc", "qemu-aarch64")}


def time_arm_code(drydock: Path, work: Path, qemu_boot: float, output: Callable[..., str],
                  median_seconds: Callable[[Callable[[], object], int], float],
                  row: Callable[..., None]) -> None:
    output("bash", "-c", '. "$0" && need_packages "${TEST_PACKAGES[@]}" qemu-user',
           HERE.parent / "dev/packages.sh")
    busyboxes = Path(output(HERE.parent / "fetch-busybox").strip())
    data = work / "data"
    data.write_bytes(random.Random(1).randbytes(60 << 20))

    def compare(what: str, ours: list[object], theirs: list[object]) -> None:
        if output(*ours).split()[0] != output(*theirs).split()[0]:
            raise SystemExit(f"{what}: the results differ")
        own, peer = (median_seconds(lambda: output(*command), 3) for command in (ours, theirs))
        row(what, f"{own:.2f} s", f"qemu-user {peer:.2f} s", peer / own)

    for name, (compiler, qemu) in ARCHITECTURES.items():
        busybox, compute = shutil.copy(busyboxes / name / "busybox", work), work / "compute"
        start = median_seconds(lambda: output(drydock, "run", "-c", "./busybox true", busybox), 11)
        row(f"`busybox true` from a cold start, {name}", f"{start * 1e3:.0f} ms",
            f"QEMU {qemu_boot * 1e3:.0f} ms", qemu_boot / start)
        output(compiler, "-O2", "-static", "-o", compute, HERE / "compute.c")
        compare(f"Sort, sieve and multiply, {name}",
                [drydock, "run", "-c", "./compute", compute], [qemu, compute])
        compare(f"`busybox sha256sum` of 60 MiB, {name}",
                [drydock, "run", "-c", "./busybox sha256sum data", busybox, data],
                [qemu, busybox, "sha256sum", data])
