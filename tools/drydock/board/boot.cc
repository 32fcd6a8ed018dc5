#include "tools/drydock/board/boot.h"

#include <algorithm>

#include "drivers/frameworks/frameworks.h"
#include "fs/devices/devices.h"
#include "kernel/check/findings.h"
#include "kernel/model/model.h"
#include "kernel/of/of.h"
#include "linux/of_platform.h"
#include "net/core/core.h"
#include "soc/board.h"
#include "soc/cpu/core.h"
#include "soc/log.h"
#include "tools/drydock/board/debugger.h"
#include "tools/drydock/board/device_tree.h"
#include "tools/drydock/board/idle_devices.h"
#include "tools/drydock/board/modules.h"
#include "tools/drydock/board/root_files.h"
#include "tools/drydock/board/sd_image.h"
#include "tools/drydock/model/hooks.h"
#include "tools/drydock/model/plug_in.h"
#include "tools/drydock/model/register_trace.h"
#include "tools/drydock/report/recorder.h"

namespace drydock {

void run_board(const BoardOptions& options, const std::function<void()>& body) {
  if (!options.known_findings.empty())
    accept_known_findings(read_text(options.known_findings), options.known_findings);
  serve_debugger();
  Recorder recorder(options.recording);
  std::ranges::for_each(options.models, load_model);
  std::vector<uint8_t> tree = load_device_tree(options.board, options.overlays, options.linux_tree);
  std::optional<SdImage> card;
  if (!options.sd_image.empty()) card.emplace(options.sd_image, options.snapshot).enable_slot(tree);
  static auto* const machine = new soc::Board(std::move(tree));
  if (card) card->insert_into(*machine);
  checks_on = options.checks;
  Modules users = open_user_modules(options);
  soc::arm::plug_in_folder = data_folder();
  if (options.verbose) set_log_threshold(soc::Severity::kDebug);
  const auto init = [&] {
    init_device_classes();
    init_frameworks();
    connect_models();
    trace_registers(options.traced_nodes);
    recorder.watch_kernel();
    watch_for_idle_devices();

    init_network();
    if (!options.root_files.empty()) copy_root_files(options.root_files);
    of_platform_default_populate(nullptr, nullptr, nullptr);
    load_built_in_modules(users, options);
    disable_unused_clocks();
    load_user_modules(std::move(users), options);
    explain_missing_models();
    body();
    explain_idle_devices();
  };
  recorder.during([&] { run_kernel(*machine, options.seed, init); });
  if (card) card->finish();
  throw_model_failure();
}

}  // namespace drydock
