#include "tests/check/findings_seen.h"
#include "tools/drydock/status.h"
#include "tools/testing/frames.h"

namespace drydock::test {
namespace {

// Sound until its second allocation fails. The leak is at line 7.
constexpr const char* kLeaksOnErrorPath = R"(#include <linux/slab.h>
static void *first, *second;
static int __init start(void)
{
	first = kmalloc(8, GFP_KERNEL);
	if (!first)
		return -ENOMEM;
	second = kmalloc(8, GFP_KERNEL);
	if (!second)
		return -ENOMEM;
	if (first == second)
		pr_info("this never runs\n");
	return 0;
}
static void __exit stop(void) { kfree(first); kfree(second); }
module_init(start);
module_exit(stop);)";

// Its work item needs what is set up only after the item is queued. The crash is at line 7.
constexpr const char* kRacesWithItsWork = R"(#include <linux/spinlock.h>
#include <linux/workqueue.h>
static DEFINE_SPINLOCK(lock);
static int count, *counter;
static void bump(struct work_struct *work) { ++*READ_ONCE(counter); }
static DECLARE_WORK(work, bump);
static int __init start(void)
{
	unsigned long flags;

	schedule_work(&work);
	spin_lock_irqsave(&lock, flags);
	spin_unlock_irqrestore(&lock, flags);
	counter = &count;
	return 0;
}
static void __exit stop(void) { flush_work(&work); }
module_init(start);
module_exit(stop);)";

size_t number_after(const std::string& text, const std::string& key) {
  return std::stoul(text.substr(text.find(key) + key.size()));
}

ProcessResult reproduce(const Workspace& here, const ProcessResult& sweep) {
  const std::string command = sweep.errors.substr(sweep.errors.find("reproduce: ") + 11);
  return run_process({"sh", "-c", command.substr(0, command.find('\n'))}, here.path());
}

TEST(Sweep, FindsALeakOnAnErrorPathAndReproducesIt) {
  const Workspace here;
  const fs::path source = here.write_module("leaky.c", kLeaksOnErrorPath);
  const ProcessResult sweep = here.drydock({"sweep", "-m", source, "--schedules", "0", "--json",
                                            "json", "--junit", "junit", "--lcov", "lcov"});
  EXPECT_EQ(sweep.status, kFindings);
  EXPECT_EQ(findings_seen(sweep, source), std::set<std::string>{"7: leak"});
  EXPECT_TRUE(contains(read_file(here / "json"), "--only fail:2"));
  EXPECT_TRUE(contains(read_file(here / "junit"), "name=\"fail:1\"></testcase>"));
  EXPECT_TRUE(contains(read_file(here / "junit"), "name=\"fail:2\"><failure"));
  EXPECT_TRUE(contains(read_file(here / "lcov"), "DA:13,1\nDA:14,0\n"));

  const ProcessResult again = reproduce(here, sweep);
  EXPECT_EQ(findings_seen(again, source), std::set<std::string>{"7: leak"});
  EXPECT_TRUE(contains(again.output, "1 run,"));
}

TEST(Sweep, RunsAScriptWhoseFailuresDoNotCount) {
  const Workspace here;
  const fs::path source = here.write_module("leaky.c", kLeaksOnErrorPath);
  const ProcessResult sweep = here.drydock({"sweep", "--schedules", "2", "--lcov", "lcov", "-c",
                                            "set -e; insmod 'leaky.ko'; rmmod leaky", "leaky.c"});
  EXPECT_EQ(findings_seen(sweep, source), std::set<std::string>{"7: leak"});
  EXPECT_FALSE(contains(sweep.errors, "failed:"));
  EXPECT_TRUE(contains(read_file(here / "lcov"), "DA:13,1\nDA:14,0\n"));
  EXPECT_EQ(findings_seen(reproduce(here, sweep), source), std::set<std::string>{"7: leak"});
  EXPECT_EQ(here.drydock({"sweep", "--schedules", "0", "-c", "false"}).status, kFailure);
}

TEST(Sweep, FindsARaceThatThePlainRunMisses) {
  const Workspace here;
  const fs::path source = here.write_module("racy.c", kRacesWithItsWork);
  EXPECT_EQ(here.drydock({"sweep", "-m", source, "--only", "plain"}).status, kSuccess);
  const ProcessResult sweep = here.drydock({"sweep", "-m", source, "--schedules", "20"});
  EXPECT_EQ(findings_seen(sweep, source), std::set<std::string>{"7: bad-pointer"});
  EXPECT_EQ(findings_seen(reproduce(here, sweep), source), std::set<std::string>{"7: bad-pointer"});
}

TEST(Sweep, FindsATimerThatIsStillRunningOnTheOtherCpu) {
  const Workspace here;
  const std::string driver = R"(#include <linux/slab.h>
#include <linux/timer.h>
static struct counter { struct timer_list timer; int count; } *counter;
static DEFINE_SPINLOCK(ticking);
static DEFINE_SPINLOCK(other);
static void tick(struct timer_list *timer)
{
	spin_lock(&ticking);
	spin_unlock(&ticking);
	counter->count++;
}
static int __init start(void)
{
	counter = kzalloc(sizeof(*counter), GFP_KERNEL);
	if (!counter)
		return -ENOMEM;
	timer_setup(&counter->timer, tick, 0);
	mod_timer(&counter->timer, jiffies + 1);
	spin_lock(&other);
	spin_unlock(&other);
	STOP(&counter->timer);
	kfree(counter);
	return 0;
}
module_init(start);)";
  const auto sweep = [&](const std::string& stop) {
    const fs::path source = here.write_module("ticker.c", "#define STOP " + stop + "\n" + driver);
    return findings_seen(here.drydock({"sweep", "-m", source, "--schedules", "900"}), source);
  };
  EXPECT_EQ(sweep("timer_delete"), std::set<std::string>{"13: use-after-free"});
  EXPECT_EQ(sweep("timer_delete_sync"), std::set<std::string>());
}

TEST(Sweep, FindsAWakeUpThatTheOtherCpuLoses) {
  const Workspace here;
  fs::copy(source_path("drivers/net/enet"), here / "enet");
  std::string source = read_file(here / "enet/tx.c");
  const std::string look_again = "netif_start_queue(enet->ndev)";
  here.write("enet/tx.c", source.replace(source.find(look_again), look_again.size(), "barrier()"));
  const ProcessResult sweep = here.drydock({"sweep", "-m", "enet"});
  EXPECT_TRUE(contains(sweep.errors, "tx-stall"));
  EXPECT_TRUE(contains(sweep.errors, "--only second-cpu:"));
}

TEST(Sweep, InterruptsAsSoonAsAHandlerIsRequested) {
  const Workspace here;
  const fs::path source = here.write_module("eager.c", R"(#include <linux/interrupt.h>
static int count, *counter;
static irqreturn_t handle(int irq, void *data) { return ++*READ_ONCE(counter); }
static int __init start(void)
{
	int err = request_irq(150, handle, IRQF_SHARED, "eager", &count);

	counter = &count;
	return err;
}
module_init(start);)");
  const ProcessResult sweep = here.drydock({"sweep", "-m", source, "--schedules", "0"});
  EXPECT_EQ(findings_seen(sweep, source), std::set<std::string>{"5: bad-pointer"});
  EXPECT_TRUE(contains(sweep.errors, "--only interrupt:1"));
}

TEST(Sweep, SharesItsRunsAmongShards) {
  const Workspace here;
  here.write_module("leaky.c", kLeaksOnErrorPath);
  const auto runs = [&](const char* shard) {
    const Arguments sweep{"sweep",  "-m", "leaky.c", "--schedules", "5",
                          "--json", "-",  "--shard", shard};
    return number_after(here.drydock(sweep).output, "\"runs\": ");
  };
  // Each has the plain run.
  EXPECT_EQ(runs("1/3") + runs("2/3") + runs("3/3") - 2, runs("1/1"));
}

TEST(Sweep, StopsWhenItsTimeIsUp) {
  const Workspace here;
  here.write_module("empty.c", "");
  const ProcessResult sweep = here.drydock(
      {"sweep", "-m", "empty.c", "--schedules", "1000000", "--time", "1", "--jobs", "1"});
  EXPECT_TRUE(contains(sweep.output, "stopped before the end"));
}

TEST(Sweep, WritesItsFilesEvenIfItsMessagesAreLost) {
  const Workspace here;
  here.write_module("leaky.c", kLeaksOnErrorPath);
  run_process(
      {"sh", "-c", R"("$0" sweep -m leaky.c --schedules 0 --json json 2>/dev/full)", program()},
      here.path());
  EXPECT_TRUE(contains(read_file(here / "json"), "--only fail:2"));
}

TEST(Sweep, EndsAtCtrlCWithItsResultSoFar) {
  const Workspace here;
  constexpr const char* kUser = R"(
    set -m
    "$0" sweep --schedules 1000000 -c true --json json --trace trace &
    while [[ -e /proc/$! ]] && ! grep -qsx "PPid:.$!" /proc/[0-9]*/status; do sleep 0.01; done
    kill -INT -$!
    wait $!)";
  EXPECT_EQ(run_process({"bash", "-c", kUser, program()}, here.path()).status, kFailure);
  EXPECT_TRUE(contains(read_file(here / "json"), R"("complete": false)"));
  EXPECT_FALSE(fs::exists(here / "trace"));
}

TEST(Sweep, NamesBadUsage) {
  const Workspace here;
  for (const Arguments& bad : {Arguments{"--shard", "0/2"},
                               {"--shard", "3/2"},
                               {"--shard", "1/2x"},
                               {"--only", "fail"},
                               {"--only", "flood:1"}}) {
    const ProcessResult result = here.drydock(Arguments{"sweep", "-m", "any.ko"} + bad);
    EXPECT_EQ(result.status, kBadInput);
    EXPECT_TRUE(contains(result.errors, bad[0] + " " + bad[1]));
  }
  EXPECT_EQ(here.drydock({"sweep"}).status, kBadInput);
}

TEST(Sweep, FindsNothingInEnetAndRunsNineTenthsOfIt) {
  const ProcessResult sweep =
      Workspace().drydock({"sweep", "-m", data_folder() / "modules/enet.ko", "--json", "-"});
  EXPECT_EQ(sweep.status, kSuccess) << sweep.errors;
  EXPECT_GT(number_after(sweep.output, "\"lines\": "), 300);
  EXPECT_GE(10 * number_after(sweep.output, "\"lines_run\": "),
            9 * number_after(sweep.output, "\"lines\": "));
}

TEST(Sweep, TheDriversOfClocksPinsSuppliesAndTheCardAreClean) {
  const Workspace here;
  ASSERT_TRUE(run_process({"/sbin/mkfs.vfat", "-C", here / "card", "1024"}).ok());
  const Arguments card{"--sd", "card", "-c",
                       "mount /dev/mmcblk0 /mnt; head -c 9000 /dev/zero > /mnt/a; umount /mnt; "
                       "rmmod usdhc"};
  const Arguments port{"-m", data_folder() / "modules/enet.ko"};
  for (const std::string name : {"ccm", "iomuxc", "fixed_supply", "usdhc"}) {
    const ProcessResult sweep = here.drydock(
        Arguments{"sweep", "--schedules", "3", "-m", data_folder() / "modules" / (name + ".ko")} +
        (name == "usdhc" ? card : port));
    EXPECT_EQ(sweep.status, kSuccess) << sweep.errors;
    const size_t line = sweep.output.rfind('\n', sweep.output.find(name + ".c\n"));
    EXPECT_GE(std::stoi(sweep.output.substr(line)), 90) << sweep.output;
  }
}

TEST(Sweep, TakesItsTrafficFromACapture) {
  const Workspace here;
  const auto lines_run = [&](const Frame& frame) {
    here.write("in.pcap", pcap_file(back_to_back({frame})));
    const ProcessResult sweep =
        here.drydock({"sweep", "-m", data_folder() / "modules/enet.ko", "--capture", "in.pcap",
                      "--shard", "1000/1000", "--json", "-"});
    EXPECT_EQ(sweep.status, kSuccess) << sweep.errors;
    return number_after(sweep.output, "\"lines_run\": ");
  };
  // Only the first is answered, and so reaches the code that transmits.
  EXPECT_GT(lines_run(echo_request(1)), lines_run(icmp(kPeer, kBoard, 0, Frame(20))));
}

}  // namespace
}  // namespace drydock::test
