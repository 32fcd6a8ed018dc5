#include "soc/models/fec/fec.h"

#include "soc/board.h"

namespace drydock::soc::fec {
namespace {

constexpr uint64_t kCoalescingPrescaler = 64;

const Model<Fec> kModel("fsl,imx6ul-fec");

}  // namespace

Fec::Fec(const Node& node) : Device(node) {
  set_bus_clock(ipg_);
  set_narrowest_access(Width::k32);
  r_.eir.on_write([this](uint32_t) { update_interrupt(); });
  r_.eimr.on_write([this](uint32_t) { update_interrupt(); });
  r_.rdar.on_write([this](uint32_t) { activate_receiver(); });
  r_.tdar.on_write([this](uint32_t) { activate_transmitter(); });
  r_.ecr.on_write([this](uint32_t) { control(); });
  r_.tcr.on_write([this](uint32_t) { control_transmitter(); });
  r_.rdsr.on_write([this](uint32_t) { rx_ring_.rewind(); });
  r_.tdsr.on_write([this](uint32_t) { tx_ring_.rewind(); });
  ahb_.on_change([this] { transmit_next(); });
}

void Fec::connect() {
  mdio_.find_phys();
  const std::optional<Node> phy = node().phandle("phy-handle");
  if (!phy) node().reject("needs a 'phy-handle'");
  phy_ = &node().board().peer<EthernetPhy>(node(), *phy, "an Ethernet PHY");
  phy_->attach_mac(*this);
  const bool uses_rmii = node().strings("phy-mode") == std::vector<std::string_view>{"rmii"};
  board_interface_ = r_.mii_mode.kMask | (uses_rmii ? r_.rmii_mode.kMask : 0);
}

void Fec::control() {
  if (r_.reset) {
    reset_registers();
    mdio_.reset();
    ptp_.reset();
    update_interrupt();
  }
  for (Ring* each : {&rx_ring_, &tx_ring_}) each->set_format(r_.en1588.get(), r_.dbswp.get());
  if (!r_.etheren) stop_dma();
}

void Fec::stop_dma() {
  r_.rx_active.clear();
  r_.tx_active.clear();
  rx_ring_.stop();
  tx_ring_.stop();
  tx_fetch_.cancel();
  tx_pause_.cancel();
  tx_size_ = 0;
  tx_owes_descriptor_ = false;
  for (Coalescer* each : {&rx_coalescer_, &tx_coalescer_}) {
    each->timeout.cancel();
    each->frames = 0;
  }
}

void Fec::bus_error() {
  driver_did_wrong("DMA went outside DRAM: the MAC has set EIR.EBERR and stopped");
  r_.etheren.clear();
  stop_dma();
  raise(kBusError);
}

[[gnu::noinline]] void Fec::start_timeout(Coalescer& coalescer) {
  const CoalescingRegister& settings = coalescer.settings;
  const uint32_t mii_hertz = phy_->megabits() * 250'000;
  coalescer.timeout.arm_in(time_of(settings.ictt.get() * kCoalescingPrescaler,
                                   settings.iccs ? ahb_.hertz() : mii_hertz));
}

void Fec::release(Coalescer& coalescer) {
  coalescer.frames = 0;
  coalescer.timeout.cancel();
  raise(coalescer.event);
}

}  // namespace drydock::soc::fec
