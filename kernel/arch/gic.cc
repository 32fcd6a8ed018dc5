#include "kernel/arch/arch.h"
#include "linux/irq.h"
#include "linux/of.h"
#include "soc/error.h"

namespace drydock {
namespace {

constexpr unsigned kControl = 0x000;
constexpr unsigned kSetEnable = 0x100;
constexpr unsigned kClearEnable = 0x180;
constexpr unsigned kTrigger = 0xc00;
constexpr unsigned kPriorityMask = 0x04;
constexpr unsigned kAcknowledge = 0x0c;
constexpr unsigned kEndOfInterrupt = 0x10;

device_node* node;
char* distributor;
char* cpu_interface;

}  // namespace

void init_gic() {
  node = of_find_compatible_node(nullptr, nullptr, "arm,cortex-a7-gic");
  distributor = static_cast<char*>(of_iomap(node, 0));
  cpu_interface = static_cast<char*>(of_iomap(node, 1));
  if (!of_device_is_available(node) || !distributor || !cpu_interface) {
    throw InputError("device tree: the board needs an \"arm,cortex-a7-gic\" with two 'reg' ranges");
  }
  node->populated = true;
  writel_relaxed(1, distributor + kControl);
  writel_relaxed(0xf0, cpu_interface + kPriorityMask);
  writel_relaxed(1, cpu_interface + kControl);
}

std::optional<unsigned> gic_acknowledge() {
  const unsigned irq = readl_relaxed(cpu_interface + kAcknowledge);
  return irq < kIrqCount ? std::optional(irq) : std::nullopt;
}

void gic_end(unsigned irq) { writel_relaxed(irq, cpu_interface + kEndOfInterrupt); }

void gic_set_masked(unsigned irq, bool masked) {
  writel_relaxed(1U << irq % 32, distributor + (masked ? kClearEnable : kSetEnable) + irq / 32 * 4);
}

bool gic_set_type(unsigned irq, unsigned type) {
  if (type != IRQ_TYPE_LEVEL_HIGH && type != IRQ_TYPE_EDGE_RISING) return false;
  char* word = distributor + kTrigger + irq / 16 * 4;
  const u32 edge = 2U << irq % 16 * 2;
  const u32 others = readl_relaxed(word) & ~edge;
  writel_relaxed(type == IRQ_TYPE_EDGE_RISING ? others | edge : others, word);
  return true;
}

int gic_translate(const of_phandle_args& specifier, unsigned& type) {
  if (specifier.np != node) return -EPROBE_DEFER;
  const u64 irq = u64{specifier.args[1]} + (specifier.args[0] ? 16 : 32);
  if (specifier.args_count != 3 || irq >= kIrqCount) return -EINVAL;
  type = specifier.args[2] & IRQ_TYPE_SENSE_MASK;
  return static_cast<int>(irq);
}

}  // namespace drydock
