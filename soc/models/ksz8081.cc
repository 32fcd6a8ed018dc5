// The Micrel KSZ8081 10/100 PHY. Like every MDIO device it has 16-bit registers, with register N
// at offset 2N.
#include <algorithm>

#include "soc/device.h"
#include "soc/ethernet.h"

namespace drydock::soc {
namespace {

constexpr Time kNegotiationTime = 1500ms;
constexpr Time kForcedLinkTime = 10ms;

// The technology ability field of IEEE 802.3 annex 28B, as bits of registers 4 and 5.
constexpr uint32_t k10Full = 0x0040;
constexpr uint32_t k100Half = 0x0080;
constexpr uint32_t k100Full = 0x0100;
constexpr uint32_t kAllModes = 0x01e0;
constexpr uint32_t kPartnerPage = 0x4401 | kAllModes;  // Acknowledge, pause, IEEE 802.3.

constexpr uint32_t kLinkUpEvent = 1 << 0;
constexpr uint32_t kLinkDownEvent = 1 << 2;
constexpr uint32_t kCableOpen = 1;

class Ksz8081 : public Device, public EthernetPhy, EthernetPort {
 public:
  explicit Ksz8081(const Node& node) : Device(node) {
    wire_.plug(Wire::kBoard, this);
    bmcr_.on_write([this](uint32_t) { control(); });
    bmsr_.on_read(
        [this] { link_status_.set(has_link() && !std::exchange(link_was_lost_, false)); });
    ics_.on_read([this] { irq_.set(false); });
    ics_.on_write([this](uint32_t) { update_interrupt(); });
    linkmd_.on_write([this](uint32_t) { cable_result_.set(wire_.connected() ? 0 : kCableOpen); });
  }

  Wire& wire() override { return wire_; }
  void attach_mac(EthernetPort& mac) override { mac_ = &mac; }

  void transmit(Bytes frame) override {
    if (loopback_ || isolate_) {
      internal_lane_.send(frame, megabits_, *mac_, isolate_ ? nullptr : mac_);
    } else {
      wire_.send(Wire::kBoard, frame);
    }
  }

 private:
  Refusal receive(Bytes frame) override {
    return mac_ && !isolate_ ? mac_->receive(frame) : "PHY: isolated from the MAC";
  }
  void sent(Refusal refusal) override { mac_->sent(refusal); }
  void cable_changed() override { restart_link(); }

  bool has_link() const { return wire_.link_up() || loopback_; }

  uint32_t link_settings() const {
    const uint32_t forced = autoneg_ ? 0 : speed_100_.kMask | full_duplex_.kMask;
    return bmcr_.value() & (forced | autoneg_.kMask | power_down_.kMask | loopback_.kMask);
  }

  void control() {
    const bool restart = reset_ || (restart_autoneg_ && autoneg_);
    if (reset_) reset_registers();
    if (restart || link_settings() != applied_settings_) restart_link();
  }

  void restart_link() {
    applied_settings_ = link_settings();
    if (wire_.link_up()) {
      link_was_lost_ = true;
      signal(kLinkDownEvent);
    }
    wire_.set_megabits(0);
    autoneg_complete_.clear();
    partner_page_.clear();
    partner_negotiates_.clear();
    operation_mode_.clear();
    megabits_ = speed_100_ ? 100 : 10;
    if (wire_.connected() && !power_down_ && !loopback_) {
      link_ready_.arm_in(autoneg_ ? kNegotiationTime : kForcedLinkTime);
    } else {
      link_ready_.cancel();
    }
  }

  void establish_link() {
    bool full = full_duplex_.get();
    if (autoneg_) {
      const uint32_t shared = anar_.value() & kAllModes;
      if (!shared) return;
      megabits_ = shared & (k100Full | k100Half) ? 100 : 10;
      full = shared & (megabits_ == 100 ? k100Full : k10Full);
      partner_page_.set(kPartnerPage);
      partner_negotiates_.set();
      autoneg_complete_.set();
    }
    operation_mode_.set((full ? 4 : 0) | (megabits_ == 100 ? 2 : 1));
    wire_.set_megabits(megabits_);
    signal(kLinkUpEvent);
  }

  void signal(uint32_t event) {
    events_.set(events_.get() | event);
    update_interrupt();
  }
  void update_interrupt() { irq_.set(events_.get() & event_enables_.get()); }

  static constexpr Width k16 = Width::k16;
  Register bmcr_{this, 2 * 0x00, "BMCR", 0x3100, k16};
  Field<8> full_duplex_{bmcr_, "FULLDPLX"};
  Field<9> restart_autoneg_{bmcr_, "ANRESTART", Access::kSelfClearing};
  Field<10> isolate_{bmcr_, "ISOLATE"};
  Field<11> power_down_{bmcr_, "PDOWN"};
  Field<12> autoneg_{bmcr_, "ANENABLE"};
  Field<13> speed_100_{bmcr_, "SPEED100"};
  Field<14> loopback_{bmcr_, "LOOPBACK"};
  Field<15> reset_{bmcr_, "RESET", Access::kSelfClearing};
  Register bmsr_{this, 2 * 0x01, "BMSR", 0x7849, k16};
  Field<2> link_status_{bmsr_, "LSTATUS", Access::kReadOnly};
  Field<5> autoneg_complete_{bmsr_, "ANEGCOMPLETE", Access::kReadOnly};
  Register id1_{this, 2 * 0x02, "PHYSID1", 0x0022, k16};
  Field<15, 0> id_high_{id1_, "ID", Access::kReadOnly};
  Register id2_{this, 2 * 0x03, "PHYSID2", 0x1560, k16};
  Field<15, 0> id_low_{id2_, "ID", Access::kReadOnly};
  Register anar_{this, 2 * 0x04, "ANAR", 0x81e1, k16};
  Register anlpar_{this, 2 * 0x05, "ANLPAR", 0, k16};
  Field<15, 0> partner_page_{anlpar_, "PAGE", Access::kReadOnly};
  Register aner_{this, 2 * 0x06, "ANER", 0x0004, k16};
  Field<0> partner_negotiates_{aner_, "LP_AN_ABLE", Access::kReadOnly};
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
  Wire wire_{clock()};
  Lane internal_lane_{clock()};
  Timer link_ready_{clock(), [this] { establish_link(); }};
  EthernetPort* mac_ = nullptr;
  uint32_t applied_settings_ = 0;
  bool link_was_lost_ = false;  // BMSR latches a loss until it is read.
};

const Model<Ksz8081> kModel("ethernet-phy-id0022.1560");

}  // namespace
}  // namespace drydock::soc
