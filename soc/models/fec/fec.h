// The i.MX6UL's Ethernet MAC: a bus master that moves frames between descriptor rings and a PHY.
// fec.cc has its control and interrupts, receive.cc and transmit.cc the two data paths.
#pragma once

#include "soc/ethernet.h"
#include "soc/frame_layout.h"
#include "soc/models/fec/counters.h"
#include "soc/models/fec/mdio_master.h"
#include "soc/models/fec/ptp_timer.h"
#include "soc/models/fec/ring.h"

namespace drydock::soc::fec {

class Fec : public Device, public EthernetInterface, EthernetPort {
 public:
  explicit Fec(const Node& node);
  void connect() override;
  Wire& wire() override { return phy_->wire(); }

 private:
  static constexpr size_t kLongestFrame = 1 << 14;
  static constexpr size_t kShiftBytes = 2;

  // Holds back one direction's frame event until enough frames or time have passed.
  struct Coalescer {
    const CoalescingRegister& settings;
    Event event;
    Timer timeout;
    uint32_t frames = 0;
  };
  // What the receiver reports about a frame in its last descriptor.
  struct RxStatus {
    uint32_t length = 0;
    uint16_t flags = 0;
    uint32_t extended = 0;
    uint32_t protocol_info = 0;
  };

  // fec.cc
  void control();
  void stop_dma();
  void raise(uint32_t events) {
    r_.eir.set(r_.eir.value() | events);
    update_interrupt();
  }
  void update_interrupt() { irq_.set(r_.eir.value() & r_.eimr.value()); }
  void count_frame(Coalescer& coalescer) {
    const CoalescingRegister& settings = coalescer.settings;
    if (!settings.icen || ++coalescer.frames >= settings.icft.get()) return release(coalescer);
    if (!coalescer.timeout.armed()) start_timeout(coalescer);
  }
  void start_timeout(Coalescer& coalescer);
  void release(Coalescer& coalescer);
  [[gnu::cold]] void bus_error();
  // Why the MAC and the PHY cannot understand each other, if they cannot.
  Refusal interface_mismatch() const {
    const uint32_t rcr = r_.rcr.value();
    if (r_.loop.in(rcr)) [[unlikely]]
      return {};
    if ((rcr & (r_.mii_mode.kMask | r_.rmii_mode.kMask)) != board_interface_) [[unlikely]]
      return "MAC: RCR does not select the board's PHY interface";
    if (r_.rmii_10t.in(rcr) != (phy_->megabits() == 10) && r_.rmii_mode.in(rcr)) [[unlikely]]
      return "MAC: speed differs from the PHY's";
    return {};
  }
  uint64_t own_address() const { return uint64_t{r_.palr.value()} << 16 | r_.paddr2.get(); }

  // receive.cc
  Refusal receive(Bytes frame) override;
  void activate_receiver();
  Refusal filter_address(Bytes frame, RxStatus& status) const;
  Refusal check_protocols(Bytes& frame, RxStatus& status) const;
  Refusal watch_for_magic_packet(Bytes frame);
  Refusal obey_pause(Bytes frame);
  Refusal store(Bytes frame, RxStatus status);
  Refusal store_all_but_last(Bytes& frame, size_t& padding);
  Refusal fill_buffer(size_t padding, Bytes bytes, const RxStatus* status);
  Refusal lose_to_bus_error();
  void poll_rx_ring();

  // transmit.cc
  void sent(Refusal refusal) override;
  void activate_transmitter();
  void control_transmitter();
  void transmit_next();
  void send_frame();
  bool gather_frame();
  MutableBytes finish_frame();

  Registers r_{this};
  ClockSignal& ipg_ = clock_input("ipg");
  ClockSignal& ahb_ = clock_input("ahb");
  IrqLine irq_ = interrupt(0);
  Counters counters_{*this};
  MdioMaster mdio_{*this, ipg_.hertz(), [this] { raise(kMdioDone); }};
  PtpTimer ptp_{*this, clock_input("ptp").hertz(), interrupt(1), [this] { raise(kTimerWrapped); }};
  EthernetPhy* phy_ = nullptr;
  uint32_t board_interface_ = 0;  // The bits of RCR that select it.

  Ring rx_ring_{dram(), r_.rdsr};
  Coalescer rx_coalescer_{r_.rxic, kRxFrame, {clock(), [this] { release(rx_coalescer_); }}};

  Ring tx_ring_{dram(), r_.tdsr};
  Coalescer tx_coalescer_{r_.txic, kTxFrame, {clock(), [this] { release(tx_coalescer_); }}};
  Timer tx_fetch_{clock(), [this] { transmit_next(); }};
  Timer tx_pause_{clock(), [this] {
                    r_.rfc_pause.clear();
                    transmit_next();
                  }};
  Lane internal_lane_{clock()};
  Descriptor tx_last_{};  // Closed once its frame has left.
  size_t tx_size_ = 0;
  bool tx_on_wire_ = false;
  bool tx_owes_descriptor_ = false;  // A reset lets the frame finish, but not its descriptor.
  std::array<uint8_t, kLongestFrame> tx_fifo_{};
  std::array<uint8_t, kLongestFrame> rx_fifo_{};  // Only for a frame that is given its FCS.
};

}  // namespace drydock::soc::fec
