// The ECSPI controller, as the master of its bus.
#include "soc/board.h"
#include "soc/fifo.h"
#include "soc/gpio.h"
#include "soc/spi.h"

namespace drydock::soc {
namespace {

constexpr size_t kFifoWords = 64;

class Ecspi : public Device {
 public:
  explicit Ecspi(const Node& node) : Device(node) {
    set_bus_clock(clock_input("ipg"));
    rxdata_.on_read([this] {
      rxdata_.set(rx_.pop());
      update();
    });
    txdata_.on_write([this](uint32_t word) {
      if (en_ && !tx_.push(word)) driver_did_wrong("wrote to a full transmit FIFO");
      update();
    });
    conreg_.on_write([this](uint32_t) {
      if (!en_) reset_logic();
      update();
    });
    for (Register* each : {&intreg_, &dmareg_, &statreg_})
      each->on_write([this](uint32_t) { update(); });
  }

  void connect() override {
    for (const Node& child : node().children()) {
      if (!node().board().device(child)) continue;
      const std::optional<uint32_t> select = child.u32("reg");
      if (!select) child.reject("'reg' must be the number of its chip select");
      chips_.push_back({&node().board().peer<SpiTarget>(node(), child, "an SPI chip"), *select,
                        GpioLine::find(node(), "cs-gpios", *select)});
    }
    for (Chip& chip : chips_) {
      if (!chip.gpio) continue;
      chip.gpio->pull(false);
      chip.gpio->on_change([&chip] { chip.set_selected(chip.gpio->active()); });
    }
  }

 private:
  struct Chip {
    SpiTarget* target;
    uint32_t select;
    std::optional<GpioLine> gpio;  // In place of the controller's own SS line.
    bool selected = false;

    void set_selected(bool now) {
      if (std::exchange(selected, now) != now) now ? target->selected() : target->deselected();
    }
  };

  // The controller's own SS line is active for one burst at a time.
  void drive_select(bool active) {
    for (Chip& chip : chips_) {
      if (!chip.gpio) chip.set_selected(active && chip.select == channel_.get());
    }
  }

  void reset_logic() {
    word_done_.cancel();
    tx_.clear();
    rx_.clear();
    burst_left_ = 0;
    drive_select(false);
    for (Register* each : {&configreg_, &intreg_, &dmareg_, &statreg_, &periodreg_, &testreg_})
      each->reset();
  }

  void start_word() {
    if (!(master_channels_.get() >> channel_.get() & 1)) return model_lacks("slave mode");
    if (!burst_left_) {
      burst_left_ = burst_length_.get() + 1;
      drive_select(true);
    }
    // The odd bits of a burst come first, from the low end of a word.
    word_bits_ = (burst_left_ - 1) % 32 + 1;
    shifter_ = tx_.pop();
    const uint64_t divider = uint64_t{pre_divider_.get() + 1} << post_divider_.get();
    word_done_.arm_in(time_of(word_bits_ * divider, reference_.hertz()));
  }

  uint8_t exchange(uint8_t byte) {
    const unsigned mode =
        (sclk_pol_.get() >> channel_.get() & 1) << 1 | (sclk_pha_.get() >> channel_.get() & 1);
    uint8_t miso = 0xff;
    for (Chip& chip : chips_) {
      if (chip.selected && chip.target->works_in_mode(mode)) {
        miso &= chip.target->exchange(byte);
      } else if (chip.selected) {
        driver_did_wrong("clocks a chip in SPI mode " + std::to_string(mode) +
                         ", in which it does not work");
      }
    }
    return miso;
  }

  void finish_word() {
    uint32_t received = shifter_ & ~0U >> (32 - word_bits_);
    if (!loopback_) {
      if (word_bits_ % 8) model_lacks("words that are not whole bytes, except in loopback");
      received = 0;
      for (uint32_t left = word_bits_; left >= 8; left -= 8)
        received = received << 8 | exchange(shifter_ >> (left - 8));
    }
    if (!rx_.push(received)) overflow_.set();
    burst_left_ -= word_bits_;
    if (!burst_left_) drive_select(false);
    const bool one_burst = !(ss_ctl_.get() >> channel_.get() & 1);
    if (tx_.empty() || (one_burst && !burst_left_)) {
      xch_.clear();
      complete_.set();
    }
    update();
  }

  void update() {
    if (en_ && (xch_ || smc_) && !tx_.empty() && !word_done_.armed()) start_word();
    tx_empty_.set(tx_.empty());
    tx_wanted_.set(tx_.size() <= tx_threshold_.get());
    tx_full_.set(tx_.full());
    rx_ready_.set(!rx_.empty());
    rx_wanted_.set(rx_.size() > rx_threshold_.get());
    rx_full_.set(rx_.full());
    tx_count_.set(tx_.size());
    rx_count_.set(rx_.size());
    irq_.set(statreg_.value() & intreg_.value());
    tx_request_.set(tx_dma_ && tx_wanted_);
    rx_request_.set(rx_dma_ && rx_wanted_);
  }

  Register rxdata_{this, 0x00, "RXDATA"};
  Register txdata_{this, 0x04, "TXDATA"};
  Register conreg_{this, 0x08, "CONREG"};
  Field<0> en_{conreg_, "EN"};
  Field<2> xch_{conreg_, "XCH"};
  Field<3> smc_{conreg_, "SMC"};
  Field<7, 4> master_channels_{conreg_, "CHANNEL_MODE"};
  Field<11, 8> post_divider_{conreg_, "POST_DIVIDER"};
  Field<15, 12> pre_divider_{conreg_, "PRE_DIVIDER"};
  Field<17, 16> drctl_{conreg_, "DRCTL"};
  Field<19, 18> channel_{conreg_, "CHANNEL_SELECT"};
  Field<31, 20> burst_length_{conreg_, "BURST_LENGTH"};
  Register configreg_{this, 0x0c, "CONFIGREG"};
  Field<3, 0> sclk_pha_{configreg_, "SCLK_PHA"};
  Field<7, 4> sclk_pol_{configreg_, "SCLK_POL"};
  Field<11, 8> ss_ctl_{configreg_, "SS_CTL"};
  Field<15, 12> ss_pol_{configreg_, "SS_POL"};
  Field<19, 16> data_ctl_{configreg_, "DATA_CTL"};
  Field<23, 20> sclk_ctl_{configreg_, "SCLK_CTL"};
  Register intreg_{this, 0x10, "INTREG"};
  Field<7, 0> enables_{intreg_, "EN"};  // One for each bit of STATREG.
  Register dmareg_{this, 0x14, "DMAREG"};
  Field<5, 0> tx_threshold_{dmareg_, "TX_THRESHOLD"};
  Field<7> tx_dma_{dmareg_, "TEDEN"};
  Field<21, 16> rx_threshold_{dmareg_, "RX_THRESHOLD"};
  Field<23> rx_dma_{dmareg_, "RXDEN"};
  Field<29, 24> rx_dma_length_{dmareg_, "RX_DMA_LENGTH"};
  Field<31> rx_tail_dma_{dmareg_, "RXTDEN"};
  Register statreg_{this, 0x18, "STATREG", 3};
  Field<0> tx_empty_{statreg_, "TE", Access::kReadOnly};
  Field<1> tx_wanted_{statreg_, "TDR", Access::kReadOnly};
  Field<2> tx_full_{statreg_, "TF", Access::kReadOnly};
  Field<3> rx_ready_{statreg_, "RR", Access::kReadOnly};
  Field<4> rx_wanted_{statreg_, "RDR", Access::kReadOnly};
  Field<5> rx_full_{statreg_, "RF", Access::kReadOnly};
  Field<6> overflow_{statreg_, "RO", Access::kWriteOneToClear};
  Field<7> complete_{statreg_, "TC", Access::kWriteOneToClear};
  Register periodreg_{this, 0x1c, "PERIODREG"};
  Register testreg_{this, 0x20, "TESTREG"};
  Field<6, 0> tx_count_{testreg_, "TXCNT", Access::kReadOnly};
  Field<14, 8> rx_count_{testreg_, "RXCNT", Access::kReadOnly};
  Field<31> loopback_{testreg_, "LBC"};

  ClockSignal& reference_ = clock_input("per");
  IrqLine irq_ = interrupt(0);
  IrqLine rx_request_ = dma_request("rx");
  IrqLine tx_request_ = dma_request("tx");
  Timer word_done_ = timer([this] { finish_word(); });
  Fifo<uint32_t, kFifoWords> tx_;
  Fifo<uint32_t, kFifoWords> rx_;
  std::vector<Chip> chips_;
  uint32_t burst_left_ = 0;  // In bits.
  uint32_t word_bits_ = 0;
  uint32_t shifter_ = 0;
};

const Model<Ecspi> kModel("fsl,imx51-ecspi");

}  // namespace
}  // namespace drydock::soc
