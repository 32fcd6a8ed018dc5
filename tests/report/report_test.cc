// --report and --trace. What the page shows is tested in a browser, by page.py.
#include "tests/support/host.h"

namespace drydock::test {
namespace {

void use_in_browser(const Arguments& arguments) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the page is the same in every build";
#endif
  if (!std::getenv("CI") && !fs::exists("/usr/bin/chromedriver"))
    GTEST_SKIP() << "this needs the packages chromium-driver and python3-selenium";
  const Workspace work;
  const ProcessResult result = run_process(
      Arguments{"env", "PYTHONPATH=" + source_path("tools/dev").string(), "/usr/bin/python3", "-B",
                source_path("tests/report/page.py"), program()} +
          arguments,
      work.path());
  EXPECT_EQ(result.status, 0) << result.errors;
}

TEST(ReportPage, ShowsEnet) { use_in_browser({"enet"}); }
TEST(ReportPage, KeepsAFindingsSurroundingsAndShowsTextAsText) { use_in_browser({"buggy"}); }

using MainlineReportPage = MainlineTest;

TEST_F(MainlineReportPage, ShowsFec) {
  const fs::path folder = "drivers/net/ethernet/freescale";
  use_in_browser({"fec", build_mainline("fec", {folder / "fec_main.c", folder / "fec_ptp.c"})});
}

TEST(Recording, ChangesNothingAndRepeats) {
  const Workspace work;
  const Arguments run{"run", "-c", "ping -c 3 192.0.2.1; rmmod enet; ps", "--pcap", "wire.pcap"};
  const Arguments recorded = run + Arguments{"--report", "r.html", "--trace", "t.json"};
  const ProcessResult plain = work.drydock(run);
  const std::string wire = read_file(work / "wire.pcap");
  const ProcessResult first = work.drydock(recorded);
  EXPECT_EQ(first.status, 0) << first.errors;
  EXPECT_EQ(first.output + first.errors, plain.output + plain.errors);
  EXPECT_EQ(read_file(work / "wire.pcap"), wire);

  const std::string page = read_file(work / "r.html");
  EXPECT_TRUE(contains(page, R"("variable":"enet_netdev_ops")"));
  work.drydock(recorded);
  EXPECT_TRUE(read_file(work / "r.html") == page);
}

TEST(Recording, IsOfTheTestOrTheSweepsRunThatFailed) {
  const Workspace work;
  work.write("good.sh", "true");
  work.write("worse.sh", "cat /missing");
  EXPECT_EQ(work.drydock({"test", "good.sh", "worse.sh", "--trace", "t.json"}).status, 1);
  EXPECT_TRUE(contains(read_file(work / "t.json"), R"({"name":"cat"})"));

  work.write_module("careless.c", R"(#include <linux/slab.h>
static int start(void) { int *p = kmalloc(4, GFP_KERNEL); WRITE_ONCE(*p, 1); kfree(p); return 0; }
module_init(start);)");
  EXPECT_EQ(
      work.drydock({"sweep", "-m", "careless.c", "--schedules", "0", "--trace", "t.json"}).status,
      3);
  EXPECT_TRUE(contains(read_file(work / "t.json"), R"("cat":"finding","name":"bad-pointer")"));
  EXPECT_TRUE(read_file(work / "t.json").starts_with(R"({"traceEvents":[)"));

  const ProcessResult full = work.drydock({"sweep", "-m", "careless.c", "--schedules", "0",
                                           "--trace", "/dev/full", "--json", "r.json"});
  EXPECT_TRUE(contains(full.errors, "drydock: /dev/full: No space left"));
  EXPECT_TRUE(contains(read_file(work / "r.json"), "bad-pointer"));
}

TEST(Recording, ExplainsAModuleThatFailsToLoadAndOverwritesNoInput) {
  const Workspace work;
  work.write_module("shy.c", R"(static int start(void) { pr_err("not today\n"); return -EIO; }
module_init(start);)");
  EXPECT_EQ(work.drydock({"run", "-c", "true", "-m", "shy.c", "--report", "r.html"}).status, 1);
  EXPECT_TRUE(contains(read_file(work / "r.html"), "not today"));
  for (const char* bad : {"shy.c", "-", "no/such/folder"})
    EXPECT_EQ(work.drydock({"run", "-c", "true", "-m", "shy.c", "--report", bad}).status, 2) << bad;
  EXPECT_TRUE(contains(read_file(work / "shy.c"), "module_init"));
}

}  // namespace
}  // namespace drydock::test
