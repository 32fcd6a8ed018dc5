// PHYs, and the MDIO bus that they sit on. Like every MDIO device, a PHY has 16-bit registers, with
// register N at offset 2N.
#pragma once

#include "soc/device.h"
#include "soc/ethernet.h"

namespace drydock::soc {

// A 10/100 PHY with the registers of IEEE 802.3 clause 22. Derive from it to add a vendor's own.
class Phy : public Device, public EthernetPhy, EthernetPort {
 public:
  // `advertised` is register 4's value after a reset.
  Phy(const Node& node, uint32_t id, uint16_t advertised = 0x01e1);

  Wire& wire() override { return wire_; }
  void attach_mac(EthernetPort& mac) override { mac_ = &mac; }
  void transmit(Bytes frame) override;

  bool is_full_duplex() const { return is_full_duplex_; }
  // For a chip whose PHY has a supply of its own.
  void set_powered(bool powered);

  // Runs when the link has come or gone.
  std::function<void(bool up)> on_link;

 protected:
  static constexpr Width k16 = Width::k16;

 private:
  Refusal receive(Bytes frame) override;
  void sent(Refusal refusal) override { mac_->sent(refusal); }
  void cable_changed() override { restart_link(); }

  uint32_t link_settings() const;
  void control();
  void restart_link();
  void establish_link();

  uint32_t id_;
  uint32_t advertised_;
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
  Register id1_{this, 2 * 0x02, "PHYSID1", id_ >> 16, k16};
  Field<15, 0> id_high_{id1_, "ID", Access::kReadOnly};
  Register id2_{this, 2 * 0x03, "PHYSID2", id_ & 0xffff, k16};
  Field<15, 0> id_low_{id2_, "ID", Access::kReadOnly};
  Register anar_{this, 2 * 0x04, "ANAR", advertised_, k16};
  Register anlpar_{this, 2 * 0x05, "ANLPAR", 0, k16};
  Field<15, 0> partner_page_{anlpar_, "PAGE", Access::kReadOnly};
  Register aner_{this, 2 * 0x06, "ANER", 0x0004, k16};
  Field<0> partner_negotiates_{aner_, "LP_AN_ABLE", Access::kReadOnly};

  Wire wire_{clock()};
  Lane internal_lane_{clock()};
  Timer link_ready_{clock(), [this] { establish_link(); }};
  EthernetPort* mac_ = nullptr;
  uint32_t applied_settings_ = 0;
  bool is_powered_ = true;
  bool is_full_duplex_ = false;
  bool link_was_lost_ = false;  // BMSR latches a loss until it is read.
};

// The devices on a controller's MDIO bus, which are the children of its node's `mdio` child.
class MdioBus {
 public:
  static constexpr uint16_t kNobodyAnswered = 0xffff;

  // For the controller's connect().
  void find_devices(const Node& controller);
  uint16_t read(unsigned address, unsigned number) const;
  void write(unsigned address, unsigned number, uint16_t value) const;

 private:
  std::array<Device*, 32> devices_{};
};

}  // namespace drydock::soc
