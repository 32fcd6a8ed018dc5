#include "soc/models/fec/mdio_master.h"

namespace drydock::soc::fec {
namespace {

constexpr uint32_t kClause22 = 1;
constexpr uint32_t kWrite = 1;
constexpr uint32_t kRead = 2;  // Clause 45's two kinds of read have this bit as well.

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

void MdioMaster::start_frame() {
  if (!mii_speed_) return;
  if (frame_end_.armed()) device_.driver_did_wrong("MMFR was written during an MDIO transfer");
  const uint64_t bits = dis_pre_ ? 32 : 64;
  frame_end_.arm_in(time_of(bits * 2 * (mii_speed_.get() + 1), hertz_));
}

void MdioMaster::finish_frame() {
  const bool is_heard = st_.get() == kClause22;
  if (op_.get() & kRead) {
    data_.set(is_heard ? bus_.read(pa_.get(), ra_.get()) : MdioBus::kNobodyAnswered);
  } else if (is_heard && op_.get() == kWrite) {
    bus_.write(pa_.get(), ra_.get(), data_.get());
  }
  on_done_();
}

}  // namespace drydock::soc::fec
