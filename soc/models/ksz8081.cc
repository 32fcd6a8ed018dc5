// The Micrel KSZ8081 10/100 PHY.
#include "soc/phy.h"

namespace drydock::soc {
namespace {

constexpr uint32_t kLinkUpEvent = 1 << 0;
constexpr uint32_t kLinkDownEvent = 1 << 2;
constexpr uint32_t kCableOpen = 1;

class Ksz8081 : public Phy {
 public:
  explicit Ksz8081(const Node& node) : Phy(node, 0x0022'1560, 0x81e1) {
    ics_.on_read([this] { irq_.set(false); });
    ics_.on_write([this](uint32_t) { update_interrupt(); });
    linkmd_.on_write([this](uint32_t) { cable_result_.set(wire().connected() ? 0 : kCableOpen); });
    on_link = [this](bool up) {
      operation_mode_.set(up ? (is_full_duplex() ? 4 : 0) | (megabits() == 100 ? 2 : 1) : 0);
      events_.set(events_.get() | (up ? kLinkUpEvent : kLinkDownEvent));
      update_interrupt();
    };
  }

 private:
  void update_interrupt() { irq_.set(events_.get() & event_enables_.get()); }

  // The chip has no MMD registers, so looking for some (EEE, say) finds zeros.
  Register mmd_control_{this, 2 * 0x0d, "RESERVED_0D", 0, k16};
  Field<15, 0> no_mmd_control_{mmd_control_, "RESERVED", Access::kReadOnly};
  Register mmd_data_{this, 2 * 0x0e, "RESERVED_0E", 0, k16};
  Field<15, 0> no_mmd_data_{mmd_data_, "RESERVED", Access::kReadOnly};
  Register idle_errors_{this, 2 * 0x0a, "RESERVED_0A", 0, k16};
  Register rxer_{this, 2 * 0x15, "RXER", 0, k16};
  Field<15, 0> receive_errors_{rxer_, "COUNT", Access::kClearOnRead};
  Register strap_override_{this, 2 * 0x16, "OMSO", 0x0002, k16};
  Register strap_status_{this, 2 * 0x17, "OMSS", 0x0002, k16};
  Field<15, 0> straps_{strap_status_, "STRAPS", Access::kReadOnly};
  Register expanded_control_{this, 2 * 0x18, "EXPANDED", 0x0801, k16};
  Register ics_{this, 2 * 0x1b, "INTCS", 0, k16};
  Field<7, 0> events_{ics_, "STATUS", Access::kClearOnRead};
  Field<15, 8> event_enables_{ics_, "ENABLE"};
  Register linkmd_{this, 2 * 0x1d, "LINKMD", 0, k16};
  Field<14, 13> cable_result_{linkmd_, "RESULT", Access::kReadOnly};
  Field<15> cable_test_{linkmd_, "TEST", Access::kSelfClearing};
  Register control1_{this, 2 * 0x1e, "CTRL1", 0, k16};
  Field<2, 0> operation_mode_{control1_, "MODE", Access::kReadOnly};
  Register control2_{this, 2 * 0x1f, "CTRL2", 0x8100, k16};

  IrqLine irq_ = interrupt(0);
};

const Model<Ksz8081> kModel("ethernet-phy-id0022.1560");

}  // namespace
}  // namespace drydock::soc
