// An oscillator on the board.
#include "soc/device.h"

namespace drydock::soc {
namespace {

class FixedClock : public Device, public ClockProvider {
 public:
  explicit FixedClock(const Node& node)
      : Device(node), signal_(node.u32("clock-frequency").value_or(0)) {
    if (!signal_.hertz()) node.reject("needs a 'clock-frequency' above 0");
  }

  ClockSignal& output(std::span<const uint32_t> /*specifier*/) override { return signal_; }

 private:
  ClockSignal signal_;
};

const Model<FixedClock> kModel("fixed-clock");

}  // namespace
}  // namespace drydock::soc
