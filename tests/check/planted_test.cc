// Faults planted in a copy of mainline's FEC driver. One build holds them all: each drops one
// statement when the parameter `planted` names it.
#include <algorithm>
#include <array>

#include "tests/check/findings_seen.h"
#include "tools/drydock/status.h"

namespace drydock::test {
namespace {

struct Fault {
  const char* function;
  const char* statement;  // How it starts.
  const char* kind;
};

constexpr auto kFaults = std::to_array<Fault>({
    {"fec_enet_txq_submit_skb", "wmb();", "dma-barrier"},
    {"fec_enet_rx_queue", "wmb();", "dma-barrier"},
    {"fec_enet_rx_queue", "dma_sync_single_for_cpu(", "dma-ownership"},
    {"fec_enet_tx_queue", "dma_unmap_single(", "leak"},
    {"fec_enet_tx_queue", "napi_consume_skb(", "leak"},
    {"fec_enet_free_buffers", "kfree(txq->tx_bounce", "leak"},
    {"fec_enet_free_buffers", "page_pool_destroy(", "leak"},
    {"fec_enet_free_buffers", "page_pool_put_full_page(", "leak"},
    {"fec_drv_remove", "free_netdev(", "leak"},
    {"fec_drv_remove", "clk_disable_unprepare(fep->clk_ahb", "leak"},
    {"fec_drv_remove", "fec_ptp_stop(", "still-pending"},
    {"fec_runtime_resume", "ret = clk_prepare_enable(fep->clk_ipg", "kernel-warning"},
    {"fec_probe", "ret = clk_prepare_enable(fep->clk_ipg", "kernel-warning"},
    {"fec_enet_open", "ret = pm_runtime_resume_and_get(", "clock-gated"},
    {"fec_enet_collect_events", "writel(int_events", "hang"},
    {"fec_enet_rx_napi", "napi_complete_done(", "napi-misuse"},
    {"fec_enet_open", "napi_enable(", "napi-misuse"},
    {"fec_enet_close", "napi_disable(", "napi-misuse"},
});

// A definition's name is on a line that is not indented, and no semicolon comes before its brace.
size_t body_of(const std::string& source, const std::string& function) {
  for (size_t at = 0; (at = source.find(function + "(", at + 1)) != std::string::npos;) {
    const size_t next = source.find_first_of(";{", at);
    if (source[source.rfind('\n', at) + 1] != '\t' && source[next] == '{') return next;
  }
  throw std::runtime_error("the driver has no " + function);
}

class Planted : public MainlineTest {};

TEST_F(Planted, FaultsAreReportedFromPingAndUnload) {
  const fs::path folder = linux_tree() / "drivers/net/ethernet/freescale";
  std::string source = read_file(folder / "fec_main.c");
  for (size_t i = 0; i < kFaults.size(); ++i) {
    const size_t body = body_of(source, kFaults[i].function);
    const size_t start = source.find(std::string("\t") + kFaults[i].statement, body);
    ASSERT_LT(start, source.find("\n}", body)) << kFaults[i].statement;
    source.insert(source.find(';', start) + 1, " } while (0);");
    const bool gives_result = std::string_view(kFaults[i].statement).starts_with("ret =");
    source.insert(start + 1, "do { if (planted == " + std::to_string(i + 1) + ") " +
                                 (gives_result ? "ret = 0;" : "{}") + " else ");
  }
  // A fixed place lets the build's cache serve the next run.
  const fs::path copy = cache_folder() / "planted/fec_main.c";
  fs::create_directories(copy.parent_path());
  write_file(copy, "static int planted; " + source + "module_param(planted, int, 0);\n");
  const Workspace here;
  const ProcessResult built = here.drydock(
      {"build", copy, folder / "fec_ptp.c", "-I", folder, "--linux", linux_tree(), "-o", "fec.ko"});
  ASSERT_TRUE(built.ok()) << built.errors;

  const auto run = [&](size_t fault) {
    return here.drydock({"sweep", "--only", "plain", "-m", "fec.ko", "--param",
                         "fec.planted=" + std::to_string(fault)});
  };
  const ProcessResult sound = run(0);
  EXPECT_EQ(sound.status, kSuccess) << sound.errors;
  for (size_t i = 0; i < kFaults.size(); ++i) {
    const ProcessResult faulty = run(i + 1);
    EXPECT_TRUE(std::ranges::any_of(findings_seen(faulty, copy),
                                    [&](const std::string& each) {
                                      return each.find(std::string(": ") + kFaults[i].kind) !=
                                             std::string::npos;
                                    }))
        << kFaults[i].function << " without " << kFaults[i].statement << "\n"
        << faulty.errors;
  }
}

}  // namespace
}  // namespace drydock::test
