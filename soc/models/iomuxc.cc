// The pad multiplexer and its general purpose registers. They hold what is written; signals reach
// their pads however the pads are set.
#include <fmt/core.h>

#include <deque>

#include "soc/device.h"

namespace drydock::soc {
namespace {

template <uint32_t kSize>
class RegisterFile : public Device {
 public:
  explicit RegisterFile(const Node& node) : Device(node) {
    for (uint32_t offset = 0; offset < kSize; offset += 4) {
      registers_.emplace_back(this, offset, fmt::format("{:#05x}", offset));
    }
  }

 private:
  std::deque<Register> registers_;
};

const Model<RegisterFile<0x6a0>> kPads("fsl,imx6ul-iomuxc");
const Model<RegisterFile<0x3c>> kGeneralPurpose("fsl,imx6ul-iomuxc-gpr");

}  // namespace
}  // namespace drydock::soc
