#include "soc/phy.h"

#include <utility>

#include "soc/board.h"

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

}  // namespace

Phy::Phy(const Node& node, uint32_t id, uint16_t advertised)
    : Device(node), id_(id), advertised_(advertised) {
  wire_.plug(Wire::kBoard, this);
  bmcr_.on_write([this](uint32_t) { control(); });
  bmsr_.on_read([this] {
    link_status_.set((wire_.link_up() || loopback_) && !std::exchange(link_was_lost_, false));
  });
}

void Phy::transmit(Bytes frame) {
  if (loopback_ || isolate_) [[unlikely]]
    return internal_lane_.send(frame, megabits_, *mac_, isolate_ ? nullptr : mac_);
  wire_.send(Wire::kBoard, frame);
}

Refusal Phy::receive(Bytes frame) {
  return mac_ && !isolate_ ? mac_->receive(frame) : "PHY: isolated from the MAC";
}

void Phy::set_powered(bool powered) {
  if (std::exchange(is_powered_, powered) != powered) restart_link();
}

uint32_t Phy::link_settings() const {
  const uint32_t forced = autoneg_ ? 0 : speed_100_.kMask | full_duplex_.kMask;
  return bmcr_.value() & (forced | autoneg_.kMask | power_down_.kMask | loopback_.kMask);
}

void Phy::control() {
  const bool restart = reset_ || (restart_autoneg_ && autoneg_);
  if (reset_) reset_registers();
  if (restart || link_settings() != applied_settings_) restart_link();
}

void Phy::restart_link() {
  applied_settings_ = link_settings();
  const bool was_up = wire_.link_up();
  link_was_lost_ |= was_up;
  wire_.set_megabits(0);
  autoneg_complete_.clear();
  partner_page_.clear();
  partner_negotiates_.clear();
  megabits_ = speed_100_ ? 100 : 10;
  if (wire_.connected() && is_powered_ && !power_down_ && !loopback_) {
    link_ready_.arm_in(autoneg_ ? kNegotiationTime : kForcedLinkTime);
  } else {
    link_ready_.cancel();
  }
  if (was_up && on_link) on_link(false);
}

void Phy::establish_link() {
  is_full_duplex_ = full_duplex_.get();
  if (autoneg_) {
    const uint32_t shared = anar_.value() & kAllModes;
    if (!shared) return;
    megabits_ = shared & (k100Full | k100Half) ? 100 : 10;
    is_full_duplex_ = shared & (megabits_ == 100 ? k100Full : k10Full);
    partner_page_.set(kPartnerPage);
    partner_negotiates_.set();
    autoneg_complete_.set();
  }
  wire_.set_megabits(megabits_);
  if (on_link) on_link(true);
}

void MdioBus::find_devices(const Node& controller) {
  for (const Node& bus : controller.children()) {
    if (bus.name() != "mdio") continue;
    for (const Node& child : bus.children()) {
      const uint32_t address = child.u32("reg").value_or(UINT32_MAX);
      if (address >= devices_.size()) child.reject("needs an MDIO address from 0 to 31 in 'reg'");
      devices_[address] = child.board().device(child);
    }
  }
}

uint16_t MdioBus::read(unsigned address, unsigned number) const {
  uint32_t value = kNobodyAnswered;
  if (Device* device = devices_.at(address)) device->read(2 * number, 2, value);
  return value;
}

void MdioBus::write(unsigned address, unsigned number, uint16_t value) const {
  if (Device* device = devices_.at(address)) device->write(2 * number, 2, value);
}

}  // namespace drydock::soc
