// Modules that are compiled from C, as users' are.
#include <dlfcn.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include "kernel/module/loader.h"
#include "net/core/core.h"
#include "tests/support/host.h"
#include "tools/drydock/build/builder.h"
#include "tools/testing/board.h"

namespace drydock::test {
namespace {

class Modules : public testing::Test {
 protected:
  fs::path build(const char* name, std::string_view body) const {
    return build_modules({.sources = {work.write_module(name, body)}}).front().path;
  }
  Workspace work;
};

TEST_F(Modules, UseEachOthersExportsAndStartAfreshAfterUnloading) {
  // The C library has functions of both these names.
  const fs::path provider = build("provider.c", R"(
    int step = 10;
    int advance(void) { return ++step; }
    EXPORT_SYMBOL(advance);)");
  const fs::path user = build("my-user.c", R"(
    int advance(void);
    static int __init start(void) { pr_info("got %d\n", advance()); return 0; }
    static void __exit stop(void) {}
    module_init(start); module_exit(stop);)");
  on_board([&] {
    EXPECT_EQ(load_module(ModuleFile(user)), -ENOENT);
    EXPECT_TRUE(contains(kernel_log(), "Unknown symbol advance"));
    for (int round = 0; round < 2; ++round) {
      ASSERT_EQ(load_module(ModuleFile(provider)), 0);
      EXPECT_EQ(load_module(ModuleFile(provider)), -EEXIST);
      ASSERT_EQ(load_module(ModuleFile(user)), 0);
      EXPECT_EQ(unload_module("provider"), -EWOULDBLOCK);
      EXPECT_EQ(unload_module("my-user"), 0);
      EXPECT_EQ(unload_module("provider"), 0);
    }
    EXPECT_TRUE(contains(kernel_log(), "got 11"));
    EXPECT_FALSE(contains(kernel_log(), "got 12"));
  });
  on_board({.options = {.modules = {user, provider}}},
           [] { EXPECT_TRUE(contains(kernel_log(), "got 11")); });
}

TEST_F(Modules, TakeParameters) {
  const fs::path module = build("knobs.c", R"(
    static int count = 1, list[3], listed; static bool fast; static char *name = "none", fixed[4];
    module_param(count, int, 0); module_param_named(go_fast, fast, bool, 0); module_param(name, charp, 0);
    module_param_array(list, int, &listed, 0); module_param_string(fixed, fixed, sizeof(fixed), 0);
    static int start(void) {
      pr_info("%d %d %s %d:%d %s %ps\n", count, fast, name, listed, list[1], fixed, start);
      return count < 0 ? count : 0;
    }
    module_init(start);)");
  on_board([&] {
    EXPECT_EQ(load_module(ModuleFile(module), {"count=many"}), -EINVAL);
    EXPECT_EQ(load_module(ModuleFile(module), {"list=1,2,3,4"}), -EINVAL);
    EXPECT_EQ(load_module(ModuleFile(module), {"fixed=long"}), -ENOSPC);
    EXPECT_EQ(load_module(ModuleFile(module), {"count=-5"}), -EIO);
    EXPECT_EQ(load_module(ModuleFile(module),
                          {"count=0x10", "go-fast", "name=a b", "list=7,8", "fixed=abc"}),
              0);
    EXPECT_TRUE(contains(kernel_log(), "16 1 a b 2:8 abc "));
    EXPECT_TRUE(contains(kernel_log(), " [knobs]\n"));
    EXPECT_EQ(unload_module("knobs"), -EBUSY) << "it has no exit function";
  });
}

TEST_F(Modules, SeeJiffiesAndDescriptorsChangeWhileTheyPoll) {
  const fs::path module = build("poller.c", R"(
    #include <linux/clk.h>
    #include <linux/dma-mapping.h>
    #include <linux/jiffies.h>
    #include <linux/of.h>
    #include <linux/platform_device.h>
    static int probe(struct platform_device *pdev) {
      void __iomem *regs = devm_platform_ioremap_resource(pdev, 0);
      unsigned long start = jiffies;
      volatile u32 *ring;
      dma_addr_t dma;
      while (time_before(jiffies, start + 2));
      for (; jiffies != start + 3;) {}
    again:
      if (jiffies != start + 4) goto again;

      devm_clk_get_enabled(&pdev->dev, "ipg");
      ring = dmam_alloc_coherent(&pdev->dev, 256, &dma, GFP_KERNEL);
      ring[1] = dma + 128;
      ring[0] = 0xac00003c;
      writel(dma, regs + 0x184);
      writel(0x102, regs + 0x24);
      writel(0, regs + 0x14);
      if (ring[0] & BIT(31)) {
        while (ring[0] & BIT(31));
        pr_info("sent after %lu jiffies\n", jiffies - start);
      }
      return 0;
    }
    static const struct of_device_id ids[] = { { .compatible = "fsl,imx6ul-fec" }, {} };
    static struct platform_driver driver = { .probe = probe, .driver = { .name = "poller", .of_match_table = ids } };
    module_platform_driver(driver);)");
  for (const bool checks : {true, false}) {
    on_board({.options = {.modules = {module}, .checks = checks}}, [] {
      EXPECT_TRUE(contains(kernel_log(), "sent after 4 jiffies"));
      EXPECT_EQ(__dev_get_by_name(&init_net, "eth0"), nullptr)
          << "it has displaced enet, even with no device table";
    });
  }
}

TEST_F(Modules, GetWhatTheHeadersMacrosPromise) {
  const fs::path module = build("macros.c", R"(
    #include <linux/atomic.h>
    #include <linux/bitfield.h>
    #include <linux/unaligned.h>
    #include <linux/version.h>
    struct item { int value; struct list_head node; };
    #define CHECK(fact) do { if (!(fact)) { pr_err("wrong: %s\n", #fact); return -EINVAL; } } while (0)
    static int start(void) {
      struct item items[3] = { { 1 }, { 2 }, { 3 } }, *each, *next;
      LIST_HEAD(list);
      u64 wide = 10000000007ULL;
      int calls = 0, digits = 0;
      u8 bytes[5] = { 0, 1, 2, 3, 4 };
      atomic_t counter = ATOMIC_INIT(1);
      for (int i = 0; i < ARRAY_SIZE(items); i++) list_add(&items[i].node, &list);
      list_for_each_entry_safe(each, next, &list, node)
        if (each->value == 2) list_del(&each->node); else digits = digits * 10 + each->value;
      CHECK(digits == 31 && list_last_entry(&list, struct item, node) == items);
      CHECK(LINUX_VERSION_CODE >= KERNEL_VERSION(6, 12, 0) && LINUX_VERSION_CODE < KERNEL_VERSION(6, 13, 0));
      CHECK(IS_ENABLED(CONFIG_OF) && !IS_ENABLED(CONFIG_PCI));
      CHECK(min(++calls, 5) == 1 && calls == 1 && clamp(9, 1, 3) == 3 && min_not_zero(0, 4) == 4);
      CHECK(max_t(u8, 0x101, 2) == 2 && abs(-3LL) == 3 && abs(2U - 5U) == 3);
      CHECK(DIV_ROUND_CLOSEST(7, 2) == 4 && DIV_ROUND_CLOSEST(-7, 2) == -4 && DIV_ROUND_CLOSEST(0U, 3) == 0);
      CHECK(round_up(13, 8) == 16 && roundup(13, 6) == 18 && IS_ALIGNED(64, 16) && !IS_ALIGNED(65, 16));
      CHECK(GENMASK(63, 60) == 0xfUL << 60 && FIELD_GET(0xf0, 0xab) == 0xa && FIELD_PREP(0xf0, 0x13) == 0x30);
      CHECK(ilog2(1024) == 10 && roundup_pow_of_two(5) == 8 && order_base_2(1) == 0 && fls(8) == 4 && ffs(8) == 4);
      CHECK(do_div(wide, 10) == 7 && wide == 1000000000 && get_unaligned_be32(bytes + 1) == 0x01020304);
      CHECK(atomic_fetch_add(2, &counter) == 1 && atomic_cmpxchg(&counter, 9, 0) == 3 && !atomic_dec_and_test(&counter));
      return 0;
    }
    module_init(start);)");
  on_board([&] { EXPECT_EQ(load_module(ModuleFile(module)), 0); });
}

TEST_F(Modules, MayStillBeLoadedWhenTheProgramExits) {
#ifdef __SANITIZE_ADDRESS__
  const __lsan::ScopedDisabler pointers_in_the_boards_memory_are_not_seen;
#endif
  const auto boot_and_exit = [] {
    run_board({}, [] {});
    std::exit(7);
  };
  EXPECT_EXIT(boot_and_exit(), testing::ExitedWithCode(7), "");
}

// One that did would replace the C library's for the whole process.
TEST(Exports, NoneHasTheNameOfAFunctionOfTheHostsLibraries) {
  size_t exports = 0;
  for (const ModuleFile::Symbol& symbol :
       ModuleFile(fs::read_symlink("/proc/self/exe")).symbols()) {
    if (!symbol.defined || symbol.weak || symbol.name.starts_with("_Z") ||
        symbol.name.starts_with("__asan") || symbol.name.starts_with("__ubsan") ||
        symbol.name.starts_with("std") || symbol.name.find("environ") != std::string::npos ||
        symbol.name.starts_with("__libc") || symbol.name == "_end" || symbol.name == "_edata" ||
        symbol.name == "__bss_start") {
      continue;
    }
    ++exports;
    EXPECT_EQ(dlsym(RTLD_NEXT, symbol.name.c_str()), nullptr) << symbol.name << " needs NOT_LIBC";
  }
  EXPECT_GT(exports, 500);
}

}  // namespace
}  // namespace drydock::test
