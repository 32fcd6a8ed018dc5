// The i.MX6UL clock controller. The gates are modelled; the PLLs, muxes and dividers above them
// stay as a boot loader leaves them.
#include <fmt/core.h>

#include <array>
#include <deque>
#include <map>

#include "dt-bindings/clock/imx6ul-clock.h"
#include "soc/device.h"

namespace drydock::soc {
namespace {

constexpr uint32_t kMegahertz = 1'000'000;
constexpr uint32_t kAhb = 132 * kMegahertz;
constexpr uint32_t kIpg = 66 * kMegahertz;
constexpr uint32_t kPerclk = 24 * kMegahertz;
constexpr uint32_t kUart = 80 * kMegahertz;
constexpr uint32_t kEcspi = 60 * kMegahertz;
constexpr uint32_t kGateRegisters = 7;
constexpr int kUngated = -1;

struct Output {
  uint32_t id;
  uint32_t hertz;
  int ccgr = kUngated;
  unsigned gate = 0;  // CGn: two bits, off only when both are 0.
};

constexpr std::array kOutputs{
    Output{IMX6UL_CLK_OSC, 24 * kMegahertz},
    Output{IMX6UL_CLK_AHB, kAhb},
    Output{IMX6UL_CLK_IPG, kIpg},
    Output{IMX6UL_CLK_PERCLK, kPerclk},
    Output{IMX6UL_CLK_ENET_REF, 50 * kMegahertz},
    Output{IMX6UL_CLK_ENET2_REF, 50 * kMegahertz},
    Output{IMX6UL_CLK_ENET1_REF_SEL, 50 * kMegahertz},
    Output{IMX6UL_CLK_ENET2_REF_SEL, 50 * kMegahertz},
    Output{IMX6UL_CLK_ENET_PTP, 25 * kMegahertz},
    Output{IMX6UL_CLK_GPIO2, kIpg, 0, 15},
    Output{IMX6UL_CLK_ECSPI1, kEcspi, 1, 0},
    Output{IMX6UL_CLK_ECSPI2, kEcspi, 1, 1},
    Output{IMX6UL_CLK_GPT1_BUS, kPerclk, 1, 10},
    Output{IMX6UL_CLK_GPT1_SERIAL, kPerclk, 1, 11},
    Output{IMX6UL_CLK_GPIO1, kIpg, 1, 13},
    Output{IMX6UL_CLK_GPIO5, kIpg, 1, 15},
    Output{IMX6UL_CLK_I2C1, kPerclk, 2, 3},
    Output{IMX6UL_CLK_I2C2, kPerclk, 2, 4},
    Output{IMX6UL_CLK_GPIO3, kIpg, 2, 13},
    Output{IMX6UL_CLK_ENET, kIpg, 3, 2},
    Output{IMX6UL_CLK_ENET_AHB, kAhb, 3, 2},
    Output{IMX6UL_CLK_GPIO4, kIpg, 3, 6},
    Output{IMX6UL_CLK_WDOG1, kIpg, 3, 8},
    Output{IMX6UL_CLK_PWM1, kPerclk, 4, 8},
    Output{IMX6UL_CLK_SDMA, kAhb, 5, 3},
    Output{IMX6UL_CLK_UART1_IPG, kIpg, 5, 12},
    Output{IMX6UL_CLK_UART1_SERIAL, kUart, 5, 12},
    Output{IMX6UL_CLK_USDHC1, 198 * kMegahertz, 6, 1},
};

class Ccm : public Device, public ClockProvider {
 public:
  explicit Ccm(const Node& node) : Device(node) {
    for (uint32_t i = 0; i < kGateRegisters; ++i) {
      ccgr_.emplace_back(this, 0x68 + 4 * i, fmt::format("CCGR{}", i), ~0U)
          .on_write([this](uint32_t) { apply_gates(); });
    }
    for (const Output& each : kOutputs) signals_.emplace(each.id, each.hertz);
  }

  ClockSignal& output(std::span<const uint32_t> specifier) override {
    if (specifier.size() != 1) throw std::out_of_range("CCM output");
    return signals_.at(specifier[0]);
  }

 private:
  void apply_gates() {
    for (const Output& each : kOutputs) {
      if (each.ccgr == kUngated) continue;
      signals_.at(each.id).set_running(ccgr_[each.ccgr].value() >> 2 * each.gate & 3);
    }
  }

  std::deque<Register> ccgr_;
  std::map<uint32_t, ClockSignal> signals_;
};

const Model<Ccm> kModel("fsl,imx6ul-ccm");

}  // namespace
}  // namespace drydock::soc
