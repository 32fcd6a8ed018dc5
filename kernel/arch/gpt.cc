// The GPT runs free from the crystal, and its first compare channel is the kernel's alarm.
#include <algorithm>

#include "kernel/arch/arch.h"
#include "kernel/core/cpu.h"
#include "linux/irq.h"
#include "linux/of.h"
#include "soc/error.h"

namespace drydock {
namespace {

constexpr unsigned kControl = 0x00;
constexpr unsigned kStatus = 0x08;
constexpr unsigned kInterruptEnable = 0x0c;
constexpr unsigned kCompare = 0x10;
constexpr u32 kRunFreeFromCrystal = BIT(0) | BIT(1) | 5 << 6 | BIT(9) | BIT(10);
constexpr uint32_t kHertz = 24'000'000;

// A nearer match could pass while it is being written, and a farther one wrap the counter.
constexpr Time kNearest = 2 * cost::kRegisterAccess;
constexpr Time kFarthest = 120s;

char* base;
Time started;
void (*alarm_handler)();

irqreturn_t handle_match(int /*irq*/, void* /*dev_id*/) {
  writel_relaxed(1, base + kStatus);
  alarm_handler();
  return IRQ_HANDLED;
}

}  // namespace

void init_gpt(void (*on_alarm)()) {
  device_node* node = of_find_compatible_node(nullptr, nullptr, "fsl,imx6ul-gpt");
  base = static_cast<char*>(of_iomap(node, 0));
  if (!of_device_is_available(node) || !base ||
      request_irq(irq_of_parse_and_map(node, 0), handle_match, IRQF_NO_SUSPEND, "timer", nullptr)) {
    throw InputError("device tree: the board needs an \"fsl,imx6ul-gpt\" with an interrupt");
  }
  node->populated = true;
  alarm_handler = on_alarm;
  writel_relaxed(kRunFreeFromCrystal, base + kControl);
  started = now();
  writel_relaxed(1, base + kInterruptEnable);
}

void gpt_set_alarm(Time time) {
  const Time due = std::clamp(time, now() + kNearest, now() + kFarthest);
  writel_relaxed(soc::cycles_in(due - started, kHertz) + 1, base + kCompare);
}

}  // namespace drydock
