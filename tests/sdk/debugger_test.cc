#include "tests/support/host.h"

namespace drydock::test {
namespace {

TEST(Debugger, StopsAtAFindingAndShowsTasksAndPackets) {
  const Workspace work;
  work.write_module("late.c", R"(#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/skbuff.h>
struct sk_buff *packet;
static noinline int doze(void *unused) { msleep(1000); return 0; }
static int __init start(void) {
  char *freed = kmalloc(8, GFP_KERNEL);
  kthread_run(doze, NULL, "dozer");
  msleep(1);
  packet = dev_alloc_skb(100);
  skb_put_data(packet, "\x12\x34\x56", 3);
  kfree(freed);
  return READ_ONCE(*freed);
}
module_init(start);)");
  work.write("commands", R"(drydock-tasks
python for task in tasks(): task["comm"].string() == "dozer" and gdb.execute(f"drydock-bt {task['pid']}")
drydock-skb packet
frame
quit
)");
  const ProcessResult result = run_process(
      {"sh", "-c", R"("$0" run -c true -m late.c --gdb <commands)", program()}, work.path());
  EXPECT_TRUE(contains(result.errors, "use-after-free"));
  for (const char* part : {"return READ_ONCE(*freed);", "blocked  dozer", "in doze (",
                           "headroom 64, linear 3,", "0000  12 34 56"})
    EXPECT_TRUE(contains(result.output + result.errors, part));
}

}  // namespace
}  // namespace drydock::test
