#!/usr/bin/python3
"""Makes the pictures in the README and the lessons again, from real runs: pictures.py [LESSON...]

A lesson's README names the view of its solution's report as the title of its image.
It needs the package pngquant.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from browser import chromium, evaluate, open_view, resize
from selenium.webdriver import Chrome

ROOT = Path(__file__).resolve().parents[2]
DRYDOCK = ROOT / "build/drydock"


def photograph(browser: Chrome, report: Path, view: str, picture: Path, width: int, tallest: int) -> None:
    resize(browser, width, tallest)
    open_view(browser, report, view)
    resize(browser, width, min(evaluate(browser, "document.body.scrollHeight") + 1, tallest))
    picture.write_bytes(browser.get_screenshot_as_png())
    subprocess.run(["pngquant", "--force", "--ext", ".png", "--nofs", "128", picture], check=True)


def picture_lesson(browser: Chrome, source: Path, work: Path) -> None:
    learn = [str(DRYDOCK), "learn", source.name]
    subprocess.run([*learn, "--solution"], cwd=work, check=True, stdout=subprocess.DEVNULL)
    shutil.copytree(work / source.name / "solution", work / source.name, dirs_exist_ok=True)
    subprocess.run([*learn, "--report", f"{source.name}.html"], cwd=work, check=True)
    [view] = re.findall(r'\(picture\.png "(.*)"\)', (source / "README.md").read_text())
    photograph(browser, work / f"{source.name}.html", view, source / "picture.png", 1200, 720)


def picture_readme(browser: Chrome, work: Path) -> None:
    subprocess.run([ROOT / "tools/dev/demo_capture.py", work / "demo.pcap"], check=True)
    subprocess.run([DRYDOCK, "replay", "demo.pcap", "--report", "demo.html"], cwd=work, check=True)
    photograph(browser, work / "demo.html", "packets", ROOT / "docs/report.png", 1400, 860)


def main(numbers: set[int]) -> None:
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        for source in sorted((ROOT / "drivers/lessons").glob("[0-9]*")):
            if not numbers or int(source.name[:2]) in numbers:
                picture_lesson(browser, source, Path(folder))
        if not numbers:
            picture_readme(browser, Path(folder))


if __name__ == "__main__":
    main({int(number) for number in sys.argv[1:]})
