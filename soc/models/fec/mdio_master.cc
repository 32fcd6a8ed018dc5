#include "soc/models/fec/mdio_master.h"

#include "soc/board.h"

namespace drydock::soc::fec {
namespace {

constexpr uint32_t kClause22 = 1;
constexpr uint32_t kWrite = 1;
constexpr uint32_t kRead = 2;  // Clause 45's two kinds of read have this bit as well.
constexpr uint32_t kNobodyAnswered = 0xffff;

}  // namespace

MdioMaster::MdioMaster(Device& device, uint32_t hertz, std::function<void()> on_done)
    : device_(device), hertz_(hertz), on_done_(std::move(on_done)) {
  mmfr_.on_write([this](uint32_t) { start_frame(); });
  // A frame that was written while MDC was off goes out when it comes on.
  mscr_.on_write([this](uint32_t) {
    if (!clock_was_on_ && mmfr_.value()) start_frame();
    clock_was_on_ = mii_speed_.get();
  });
}

void MdioMaster::find_phys() {
  for (const Node& bus : device_.node().children()) {
    if (bus.name() != "mdio") continue;
    for (const Node& phy : bus.children()) {
      const uint32_t address = phy.u32("reg").value_or(UINT32_MAX);
      if (address >= phys_.size()) phy.reject("needs an MDIO address from 0 to 31 in 'reg'");
      phys_[address] = phy.board().device(phy);
    }
  }
}

void MdioMaster::start_frame() {
  if (!mii_speed_) return;
  if (frame_end_.armed()) device_.driver_did_wrong("MMFR was written during an MDIO transfer");
  const uint64_t bits = dis_pre_ ? 32 : 64;
  frame_end_.arm_in(time_of(bits * 2 * (mii_speed_.get() + 1), hertz_));
}

void MdioMaster::finish_frame() {
  Device* phy = st_.get() == kClause22 ? phys_[pa_.get()] : nullptr;
  if (op_.get() & kRead) {
    uint32_t value = kNobodyAnswered;
    if (phy) phy->read(2 * ra_.get(), 2, value);
    data_.set(value);
  } else if (phy && op_.get() == kWrite) {
    phy->write(2 * ra_.get(), 2, data_.get());
  }
  on_done_();
}

}  // namespace drydock::soc::fec
