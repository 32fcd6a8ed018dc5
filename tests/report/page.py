"""Opens reports in headless Chromium, and uses them as a person would: page.py DRYDOCK CASE [FEC.ko]"""

import json
import subprocess
import sys
from pathlib import Path

from browser import check_console, chromium, evaluate, open_view
from selenium.webdriver import Chrome, Keys
from selenium.webdriver.common.by import By

ROOT = Path(__file__).resolve().parents[2]
HOSTILE = "</script><img src=x onerror=alert(1)>"
BUGGY = f"""#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/slab.h>
#include <linux/timer.h>
static struct gadget {{ int uses; char name[48]; struct timer_list timer; }} *gadget;
static int *count;
static void tick(struct timer_list *timer) {{ gadget->uses = *count; }} /* {HOSTILE} */
static int start(void)
{{
    gadget = kzalloc(sizeof(*gadget), GFP_KERNEL);
    strscpy(gadget->name, "{HOSTILE}", sizeof(gadget->name));
    pr_info("%s \\xff\\n", gadget->name);
    count = kzalloc(sizeof(*count), GFP_KERNEL);
    kfree(count);
    timer_setup(&gadget->timer, tick, 0);
    mod_timer(&gadget->timer, jiffies + 400 * HZ);
    return 0;
}}
module_init(start);
MODULE_LICENSE("GPL");
"""


class Report:
    def __init__(self, browser: Chrome, status: int, *arguments: str) -> None:
        result = subprocess.run([sys.argv[1], *arguments, "--report", "r.html", "--trace", "r.json"])
        assert result.returncode == status
        self.browser = browser
        open_view(browser, Path("r.html"))

    def expect(self, *parts: str) -> None:
        """They must be there in this order."""
        check_console(self.browser)
        rest = " ".join(evaluate(self.browser, "document.querySelector('main').textContent").split())
        for part in parts:
            assert part in rest, f"{part!r} is missing from {self.browser.current_url}: {rest[:2000]}"
            rest = rest.split(part, 1)[1]

    def click(self, text: str, within: str = "main") -> None:
        self.browser.find_element(
            By.XPATH, f"//{within}//*[local-name()='a' or self::button][contains(., '{text}')]").click()
        self.settle()

    def view(self, name: str, *parts: str) -> None:
        self.click(name, "nav")
        self.expect(*parts)

    def press(self, *keys: str) -> None:
        self.browser.switch_to.active_element.send_keys(*keys)
        self.settle()

    def settle(self) -> None:
        self.browser.execute_async_script("setTimeout(arguments[0])")


def tour_ethernet(report: Report, private: str, open_: str, interrupt: str, poll: str, send: str) -> None:
    report.view("Summary", "0findings", "9frames in", "7frames out", "softirq NET_RX", "Link is Up",
                "MAC: addressed to another station", "stack: NO_SOCKET")
    report.view("Objects", "platform", "eth0", "struct net_device", "Reference count 1 in dev.kobj.kref",
                "container_of(p, struct device, kobj)0 bytes", f"ndo_open{open_}", f"ndo_start_xmit{send}")
    report.click(f": struct {private}")
    report.expect(f"struct {private}", "Layout", "registers at 0x020b4000")
    report.click("20b4000.ethernet: struct platform_device")
    report.expect("container_of(p, struct platform_device, dev)")
    report.view("Calls", "platform_driver.probe", "net_device_ops.ndo_open", open_, "napi_struct.poll", poll)
    report.view("Packets", "98 bytes arrive", "goes back to the driver", f"{interrupt}() runs in irq",
                f"{poll}() runs in softirq NET_RX", "has put 98 bytes", "head", "data", "tail", "end", "IPv4",
                "ICMP", "dev_queue_xmit()", f"{send}()", "goes to the device", "TDAR",
                "98 bytes leave: ICMP echo reply")
    report.click("NO_SOCKET")
    report.expect("UDPgets it with the IP header pulled", "droppedhere, for the reason NO_SOCKET")
    report.press(Keys.ARROW_UP)
    report.expect("crossed the wire. MAC: addressed to another station")
    report.view("Rings", "The ring at", "slot 0 goes back to the driver", "The ring at", "goes to the device")
    report.browser.find_element(By.CSS_SELECTOR, "input[type=range]").send_keys(Keys.END)
    report.expect("At 6.05", "goes to the device")
    report.view("Registers")
    report.browser.find_element(By.CSS_SELECTOR, "input").send_keys("ecr etheren")
    report.expect("ethernet@20b4000ECRwrite", "ETHEREN", ".c:")
    report.view("Timeline", "ARP who has 192.0.2.2", "slot 0 goes back to the driver")
    report.click("Whole run")
    report.expect("through platform_driver.probe")
    report.view("Memory", "Slab caches", "skbuff_head_cache")
    report.view("Mounts", "nothing was mounted")


def enet(browser: Chrome) -> None:
    report = Report(browser, 0, "replay", "demo.pcap")
    tour_ethernet(report, "enet", "enet_open", "enet_interrupt", "enet_poll", "enet_start_xmit")
    trace = json.loads(Path("r.json").read_text())["traceEvents"]
    assert trace == json.loads(evaluate(browser, "document.getElementById('run').textContent"))["traceEvents"]
    assert {event["ph"] for event in trace} == {"M", "X", "i"}

    report = Report(browser, 0, "run", "-c", "mount --bind /proc /mnt; echo hello | cat")
    report.press("9")
    report.expect("/proc", "/sys/kernel/debug", "/mnt", "proc")
    report.press("8")
    report.expect("echo", "cat", "rw-p[heap]", "write fault")
    background = "getComputedStyle(document.body).backgroundColor"
    light = evaluate(browser, background)
    report.click("Dark", "header")
    assert evaluate(browser, background) != light


def buggy(browser: Chrome) -> None:
    """The bug comes in the middle of a run that is too long to keep."""
    Path("buggy.c").write_text(BUGGY)
    report = Report(browser, 3, "replay", "demo.pcap", "--loop", "200", "-m", "buggy.c")
    report.expect("1finding", "this report keeps", "use-after-free", "buggy.c:7",
                  f"*count; }} /* {HOSTILE}", "freed here", "kfree(count)", f"{HOSTILE} \ufffd")
    assert evaluate(browser, "events.length < run.eventCount / 2")
    browser.find_element(By.CSS_SELECTOR, ".finding a").click()
    report.settle()
    report.expect("calls tick() through timer_list.function", "use-after-free: reads 4 bytes")
    report.view("Objects")
    report.click("gadget")
    report.expect(HOSTILE, "container_of(p, struct gadget, timer)56 bytes", "functiontick")
    for name in "Calls", "Packets", "Rings", "Registers", "Memory", "Mounts":
        report.view(name)
        assert not browser.find_elements(By.TAG_NAME, "img")


def main() -> None:
    subprocess.run([sys.executable, ROOT / "tools/dev/demo_capture.py", "demo.pcap"], check=True)
    with chromium() as browser:
        if sys.argv[2] == "fec":
            tour_ethernet(Report(browser, 0, "replay", "demo.pcap", "-m", sys.argv[3]), "fec_enet_private",
                          "fec_enet_open", "fec_enet_interrupt", "fec_enet_rx_napi", "fec_enet_start_xmit")
        else:
            {"enet": enet, "buggy": buggy}[sys.argv[2]](browser)


if __name__ == "__main__":
    main()
