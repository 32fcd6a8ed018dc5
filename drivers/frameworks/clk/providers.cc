// Finding clocks through the device tree, and the two kinds that need no driver.
#include <map>

#include "drivers/frameworks/clk/core.h"
#include "drivers/frameworks/frameworks.h"
#include "kernel/lib/format.h"
#include "kernel/model/managed.h"

namespace drydock {
namespace {

struct Provider {
  clk_hw* (*get)(of_phandle_args*, void*);
  void* data;
  clk* (*get_older)(of_phandle_args*, void*) = nullptr;
};

std::map<const device_node*, Provider> providers;

struct ManagedProvider {
  const device_node* node;
  void release() const { providers.erase(node); }
};

struct FixedRate : clk_hw {
  u32 hertz;
};

struct FixedFactor : clk_hw {
  unsigned mult;
  unsigned div;
};

const clk_ops kFixedRateOps{.recalc_rate = [](clk_hw* hw, unsigned long) -> unsigned long {
  return static_cast<FixedRate*>(hw)->hertz;
}};

const clk_ops kFixedFactorOps{.recalc_rate = [](clk_hw* hw, unsigned long parent_rate) {
  return parent_rate * static_cast<FixedFactor*>(hw)->mult / static_cast<FixedFactor*>(hw)->div;
}};

}  // namespace

void init_clocks() {
  static std::map<const device_node*, FixedRate> oscillators;
  for (device_node* node = nullptr;
       (node = of_find_compatible_node(node, nullptr, "fixed-clock"));) {
    clk_init_data init{.name = node->name, .ops = &kFixedRateOps};
    of_property_read_string(node, "clock-output-names", &init.name);
    FixedRate& clock = oscillators[node];
    clock.init = &init;
    of_property_read_u32(node, "clock-frequency", &clock.hertz);
    if (!clk_hw_register(nullptr, &clock)) providers[node] = {of_clk_hw_simple_get, &clock};
    node->populated = true;
  }
}

clk_hw* devm_clk_hw_register_fixed_factor(device* dev, const char* name, const char* parent_name,
                                          unsigned long flags, unsigned mult, unsigned div) {
  auto* clock = static_cast<FixedFactor*>(devm_kzalloc(dev, sizeof(FixedFactor), GFP_KERNEL));
  if (!clock) return error_pointer(-ENOMEM);
  const clk_init_data init{name, &kFixedFactorOps, &parent_name, 1, flags};
  *clock = {{.init = &init}, mult, div};
  if (const int error = div ? devm_clk_hw_register(dev, clock) : -EINVAL)
    return error_pointer(error);
  return clock;
}

int devm_of_clk_add_hw_provider(device* dev, clk_hw* (*get)(of_phandle_args*, void*), void* data) {
  // One function of a chip provides its clocks through the node of the whole chip.
  const device_node* node = dev->of_node;
  if (!of_property_present(node, "#clock-cells") &&
      of_property_present(dev_of_node(dev->parent), "#clock-cells"))
    node = dev->parent->of_node;
  providers[node] = {get, data};
  return manage(dev, ManagedProvider{node});
}

clk_hw* devm_clk_hw_register_fixed_rate(device* dev, const char* name, const char* parent_name,
                                        unsigned long flags, unsigned long rate) {
  auto* clock = static_cast<FixedRate*>(devm_kzalloc(dev, sizeof(FixedRate), GFP_KERNEL));
  if (!clock) return error_pointer(-ENOMEM);
  const clk_init_data init{name, &kFixedRateOps, &parent_name, parent_name != nullptr, flags};
  *clock = {{.init = &init}, static_cast<u32>(rate)};
  if (const int error = devm_clk_hw_register(dev, clock)) return error_pointer(error);
  return clock;
}

int of_clk_add_hw_provider(device_node* node, clk_hw* (*get)(of_phandle_args*, void*), void* data) {
  if (node) providers[node] = {get, data};
  return 0;
}

int of_clk_add_provider(device_node* node, clk* (*get)(of_phandle_args*, void*), void* data) {
  if (node) providers[node] = {nullptr, data, get};
  return 0;
}

void of_clk_del_provider(device_node* node) { providers.erase(node); }

void forget_providers_of(const clk_hw* hw) {
  std::erase_if(providers, [hw](const auto& each) {
    return each.second.data == hw || each.second.data == hw->clk;
  });
}

clk* of_clk_src_simple_get(of_phandle_args* /*specifier*/, void* data) {
  return static_cast<clk*>(data);
}

clk* of_clk_src_onecell_get(of_phandle_args* specifier, void* data) {
  const auto& table = *static_cast<clk_onecell_data*>(data);
  if (specifier->args[0] >= table.clk_num) return error_pointer(-EINVAL);
  return table.clks[specifier->args[0]];
}

clk_hw* of_clk_hw_simple_get(of_phandle_args* /*specifier*/, void* data) {
  return static_cast<clk_hw*>(data);
}

clk_hw* of_clk_hw_onecell_get(of_phandle_args* specifier, void* data) {
  const auto& table = *static_cast<clk_hw_onecell_data*>(data);
  if (specifier->args[0] >= table.num) return error_pointer(-EINVAL);
  return table.hws[specifier->args[0]];
}

clk_hw* clock_of_node(const device_node* node, int index) {
  of_phandle_args specifier{};
  if (const int error =
          of_parse_phandle_with_args(node, "clocks", "#clock-cells", index, &specifier)) {
    return error_pointer(error);
  }
  of_node_put(specifier.np);
  const auto provider = providers.find(specifier.np);
  if (provider == providers.end()) return error_pointer(-EPROBE_DEFER);
  const auto [get, data, get_older] = provider->second;
  if (get) return get(&specifier, data);
  clk* clock = get_older(&specifier, data);
  return IS_ERR(clock) ? error_pointer(PTR_ERR(clock)) : __clk_get_hw(clock);
}

const char* of_clk_get_parent_name(const device_node* node, int index) {
  const clk_hw* hw = clock_of_node(node, index);
  return IS_ERR_OR_NULL(hw) ? nullptr : clk_hw_get_name(hw);
}

}  // namespace drydock
