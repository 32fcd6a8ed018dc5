#include "tools/drydock/board/boot.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "drivers/frameworks/frameworks.h"
#include "fs/devices/devices.h"
#include "kernel/check/findings.h"
#include "kernel/model/model.h"
#include "kernel/module/loader.h"
#include "kernel/of/of.h"
#include "kernel/time/time.h"
#include "linux/of_platform.h"
#include "net/core/core.h"
#include "soc/board.h"
#include "soc/cpu/core.h"
#include "soc/error.h"
#include "soc/ethernet.h"
#include "soc/log.h"
#include "tools/drydock/board/debugger.h"
#include "tools/drydock/board/device_tree.h"
#include "tools/drydock/board/idle_devices.h"
#include "tools/drydock/board/root_files.h"
#include "tools/drydock/board/sd_image.h"
#include "tools/drydock/build/builder.h"
#include "tools/drydock/model/hooks.h"
#include "tools/drydock/model/plug_in.h"
#include "tools/drydock/model/register_trace.h"
#include "tools/drydock/report/recorder.h"
#include "tools/drydock/status.h"

namespace drydock {
namespace {

constexpr Time kLongestWaitForLink = 10s;

using Modules = std::vector<ModuleFile>;

fs::path built_in_folder() { return data_folder() / "modules"; }

Modules open_user_modules(const BoardOptions& options) {
  Modules opened;
  for (const fs::path& path : options.modules) {
    if (path.extension() == ".c" || fs::is_directory(path)) {
      for (const BuiltModule& built :
           build_modules({.sources = {path}, .linux_tree = options.linux_tree}))
        opened.emplace_back(built.path);
    } else {
      opened.emplace_back(path).check_loadable();
    }
  }
  return opened;
}

Modules open_built_in_modules() {
  std::vector<fs::path> paths(fs::directory_iterator(built_in_folder()), {});
  std::ranges::sort(paths);
  Modules opened;
  for (const fs::path& path : paths) opened.emplace_back(path).check_loadable();
  return opened;
}

bool serves(const ModuleFile& module, const device_node* node) {
  return std::ranges::any_of(module.all_info("compatible"), [node](const std::string& each) {
    return of_device_is_compatible(node, each.c_str());
  });
}

// A built-in driver is wanted if the board has a device for it that none of the user's will take.
bool is_wanted(const ModuleFile& built_in, const Modules& users) {
  if (std::ranges::any_of(users, [&](const ModuleFile& user) {
        return user.info("name") == built_in.info("name");
      }))
    return false;
  for (const std::string& compatible : built_in.all_info("compatible")) {
    for (device_node* node = nullptr;
         (node = of_find_compatible_node(node, nullptr, compatible.c_str()));) {
      if (!of_device_is_available(node) ||
          std::ranges::any_of(users, [node](const ModuleFile& user) { return serves(user, node); }))
        continue;
      of_node_put(node);
      return true;
    }
  }
  return false;
}

std::vector<std::string> parameters_for(const std::string& name, const BoardOptions& options) {
  std::vector<std::string> found;
  for (const std::string& setting : options.parameters) {
    std::string module = setting.substr(0, setting.find('.'));
    std::ranges::replace(module, '-', '_');
    if (module == name) found.push_back(setting.substr(setting.find('.') + 1));
  }
  return found;
}

void load(ModuleFile file, const BoardOptions& options) {
  const std::string name = file.info("name");
  if (const int error = load_module(std::move(file), parameters_for(name, options))) {
    throw Failure(fmt::format(
        "module {} did not load: {}", name,
        error == -EEXIST ? "there is one of that name already" : std::strerror(-error)));
  }
}

bool imports_from(const ModuleFile& user, const ModuleFile& other) {
  const std::vector<std::string> exports = other.all_info("export");
  return &user != &other &&
         std::ranges::any_of(user.symbols(), [&](const ModuleFile::Symbol& symbol) {
           return !symbol.defined && std::ranges::count(exports, symbol.plain_name());
         });
}

bool is_built_in(const module* owner) {
  const LoadedModule* loaded = owner ? find_module(owner->name) : nullptr;
  return loaded && fs::path(loaded->file.path()).parent_path() == built_in_folder();
}

// In the order given, except that a module waits for those whose exports it uses.
void load_user_modules(Modules waiting, const BoardOptions& options) {
  while (!waiting.empty()) {
    auto next = std::ranges::find_if(waiting, [&](const ModuleFile& each) {
      return std::ranges::none_of(
          waiting, [&](const ModuleFile& other) { return imports_from(each, other); });
    });
    if (next == waiting.end()) next = waiting.begin();
    const std::string name = next->info("name");
    load(std::move(*next), options);
    waiting.erase(next);
    // A driver with no MODULE_DEVICE_TABLE could not claim its devices beforehand.
    take_over_devices(find_module(name)->self, is_built_in);
  }
}

soc::EthernetInterface* interface_at(const std::optional<soc::Node>& node) {
  return node ? dynamic_cast<soc::EthernetInterface*>(board().device(*node)) : nullptr;
}

soc::EthernetInterface* first_interface() {
  if (soc::EthernetInterface* named = interface_at(board().find_node("ethernet0"))) return named;
  for (const auto& each : board().devices()) {
    auto* interface = dynamic_cast<soc::EthernetInterface*>(each.get());
    if (interface && !dynamic_cast<soc::EthernetPhy*>(interface)) return interface;
  }
  return nullptr;
}

void check_parameters(const BoardOptions& options) {
  for (const std::string& setting : options.parameters) {
    if (setting.find('.') == std::string::npos ||
        !find_module(setting.substr(0, setting.find('.')))) {
      throw InputError(fmt::format(
          "--param {}: expected MODULE.NAME=VALUE, for a module that is loaded", setting));
    }
  }
}

}  // namespace

std::vector<fs::path> BoardOptions::inputs() const {
  std::vector<fs::path> all = modules;
  all.insert(all.end(), overlays.begin(), overlays.end());
  all.insert(all.end(), models.begin(), models.end());
  all.push_back(board);
  all.push_back(known_findings);
  all.push_back(sd_image);
  return all;
}

std::vector<fs::path> BoardOptions::outputs(std::vector<fs::path> others) const {
  others.insert(others.end(), {recording.report, recording.trace});
  return others;
}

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
  Modules users = open_user_modules(options);
  checks_on = options.checks;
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
    for (ModuleFile& built_in : open_built_in_modules()) {
      if (is_wanted(built_in, users)) load(std::move(built_in), options);
    }
    disable_unused_clocks();
    load_user_modules(std::move(users), options);
    check_parameters(options);
    explain_missing_models();
    body();
    explain_idle_devices();
  };
  recorder.during([&] { run_kernel(*machine, options.seed, init); });
  if (card) card->finish();
  throw_model_failure();
}

soc::Wire& wire_of(const net_device* dev) {
  const device_node* node = dev ? dev_of_node(dev->dev.parent) : nullptr;
  soc::EthernetInterface* interface = node ? interface_at(board_node(node)) : first_interface();
  if (!interface) throw InputError("the board has no Ethernet port that is enabled and modelled");
  return interface->wire();
}

bool has_ethernet_port() { return first_interface(); }

bool wait_for_link(const net_device& dev) {
  const Time deadline = now() + kLongestWaitForLink;
  // The carrier comes just before the driver is told to start its hardware, so look twice.
  for (int seen = 0; seen < 2;
       seen = netif_carrier_ok(&dev) && wire_of(&dev).link_up() ? seen + 1 : 0) {
    if (now() >= deadline) return false;
    sleep_for(50ms);
  }
  return true;
}

}  // namespace drydock
