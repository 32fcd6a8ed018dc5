// The i.MX UART: two 32-character FIFOs and a line that runs at the programmed baud rate.
#include <deque>

#include "soc/device.h"
#include "soc/serial.h"

namespace drydock::soc {
namespace {

constexpr size_t kFifoDepth = 32;

class Uart : public Device, public SerialPort {
 public:
  explicit Uart(const Node& node) : Device(node) {
    set_bus_clock(clock_input("ipg"));
    urxd_.on_read([this] { take_received(); });
    utxd_.on_write([this](uint32_t) { queue(tx_data_.get()); });
    ucr2_.on_write([this](uint32_t) {
      if (!srst_) software_reset();
      start_shifting();
      update_status();
    });
    for (Register* each : {&ucr1_, &ucr4_, &ufcr_, &usr2_}) {
      each->on_write([this](uint32_t) { update_status(); });
    }
    update_status();
  }

  void attach_terminal(std::function<void(uint8_t)> terminal) override {
    terminal_ = std::move(terminal);
  }

  void type(uint8_t character) override {
    if (!uarten_ || !rxen_) return;
    if (received_.size() == kFifoDepth) {
      ore_.set();
    } else {
      received_.push_back(character);
    }
    update_status();
  }

 private:
  // baud = reference / (16 * (UBMR + 1) / (UBIR + 1))
  Time character_time() const {
    const uint64_t divider = rfdiv_.get() < 6 ? 6 - rfdiv_.get() : 7;
    const uint64_t bits = 1 + (ws_ ? 8 : 7) + pren_.get() + 1 + stpb_.get();
    return time_of(bits * 16 * divider * (modulator_.get() + 1) / (increment_.get() + 1),
                   per_.hertz());
  }

  void software_reset() {
    received_.clear();
    to_send_.clear();
    shifter_.cancel();
    for (Register* each : {&usr1_, &usr2_, &ubir_, &ubmr_, &uts_}) each->reset();
    srst_.set();
  }

  void take_received() {
    charrdy_.set(!received_.empty());
    if (received_.empty()) return;
    rx_data_.set(received_.front());
    received_.pop_front();
    update_status();
  }

  void queue(uint8_t character) {
    if (!uarten_) return driver_did_wrong("UTXD was written while the UART is disabled");
    if (to_send_.size() == kFifoDepth) return driver_did_wrong("the transmit FIFO overflowed");
    to_send_.push_back(character);
    start_shifting();
    update_status();
  }

  void start_shifting() {
    if (shifter_.armed() || to_send_.empty() || !txen_) return;
    shifting_ = to_send_.front() & (ws_ ? 0xff : 0x7f);
    to_send_.pop_front();
    shifter_.arm_in(character_time());
  }

  void finish_character() {
    if (loop_) {
      type(shifting_);
    } else if (terminal_) {
      terminal_(shifting_);
    }
    start_shifting();
    update_status();
  }

  void update_status() {
    rrdy_.set(!received_.empty() && received_.size() >= rxtl_.get());
    trdy_.set(to_send_.size() < txtl_.get());
    rdr_.set(!received_.empty());
    txfe_.set(to_send_.empty());
    txdc_.set(to_send_.empty() && !shifter_.armed());
    rxfull_.set(received_.size() == kFifoDepth);
    txfull_.set(to_send_.size() == kFifoDepth);
    rxempty_.set(received_.empty());
    txempty_.set(to_send_.empty());
    irq_.set(uarten_ && ((rrdyen_ && rrdy_) || (trdyen_ && trdy_) || (txmptyen_ && txfe_) ||
                         (dren_ && rdr_) || (oren_ && ore_) || (tcen_ && txdc_)));
  }

  Register urxd_{this, 0x00, "URXD"};
  Field<7, 0> rx_data_{urxd_, "RX_DATA", Access::kReadOnly};
  Field<15> charrdy_{urxd_, "CHARRDY", Access::kReadOnly};
  Register utxd_{this, 0x40, "UTXD"};
  Field<7, 0> tx_data_{utxd_, "TX_DATA", Access::kSelfClearing};
  Register ucr1_{this, 0x80, "UCR1"};
  Field<0> uarten_{ucr1_, "UARTEN"};
  Field<6> txmptyen_{ucr1_, "TXMPTYEN"};
  Field<9> rrdyen_{ucr1_, "RRDYEN"};
  Field<13> trdyen_{ucr1_, "TRDYEN"};
  Register ucr2_{this, 0x84, "UCR2", 0x0001};
  Field<0> srst_{ucr2_, "SRST"};
  Field<1> rxen_{ucr2_, "RXEN"};
  Field<2> txen_{ucr2_, "TXEN"};
  Field<5> ws_{ucr2_, "WS"};
  Field<6> stpb_{ucr2_, "STPB"};
  Field<7> proe_{ucr2_, "PROE"};
  Field<8> pren_{ucr2_, "PREN"};
  Field<14> irts_{ucr2_, "IRTS"};
  Register ucr3_{this, 0x88, "UCR3", 0x0700};
  Register ucr4_{this, 0x8c, "UCR4", 0x8000};
  Field<0> dren_{ucr4_, "DREN"};
  Field<1> oren_{ucr4_, "OREN"};
  Field<3> tcen_{ucr4_, "TCEN"};
  Field<15, 10> ctstl_{ucr4_, "CTSTL"};
  Register ufcr_{this, 0x90, "UFCR", 0x0801};
  Field<5, 0> rxtl_{ufcr_, "RXTL"};
  Field<6> dcedte_{ufcr_, "DCEDTE"};
  Field<9, 7> rfdiv_{ufcr_, "RFDIV"};
  Field<15, 10> txtl_{ufcr_, "TXTL"};
  Register usr1_{this, 0x94, "USR1"};
  Field<9> rrdy_{usr1_, "RRDY", Access::kReadOnly};
  Field<13> trdy_{usr1_, "TRDY", Access::kReadOnly};
  Register usr2_{this, 0x98, "USR2"};
  Field<0> rdr_{usr2_, "RDR", Access::kReadOnly};
  Field<1> ore_{usr2_, "ORE", Access::kWriteOneToClear};
  Field<3> txdc_{usr2_, "TXDC", Access::kReadOnly};
  Field<14> txfe_{usr2_, "TXFE", Access::kReadOnly};
  Register uesc_{this, 0x9c, "UESC", 0x002b};
  Register utim_{this, 0xa0, "UTIM"};
  Register ubir_{this, 0xa4, "UBIR"};
  Field<15, 0> increment_{ubir_, "INC"};
  Register ubmr_{this, 0xa8, "UBMR"};
  Field<15, 0> modulator_{ubmr_, "MOD"};
  Register onems_{this, 0xb0, "ONEMS"};
  Register uts_{this, 0xb4, "UTS"};
  Field<3> rxfull_{uts_, "RXFULL", Access::kReadOnly};
  Field<4> txfull_{uts_, "TXFULL", Access::kReadOnly};
  Field<5> rxempty_{uts_, "RXEMPTY", Access::kReadOnly};
  Field<6> txempty_{uts_, "TXEMPTY", Access::kReadOnly};
  Field<12> loop_{uts_, "LOOP"};

  ClockSignal& per_ = clock_input("per");
  IrqLine irq_ = interrupt(0);
  Timer shifter_{clock(), [this] { finish_character(); }};
  std::function<void(uint8_t)> terminal_;
  std::deque<uint8_t> received_, to_send_;
  uint8_t shifting_ = 0;
};

const Model<Uart> kModel("fsl,imx6ul-uart");

}  // namespace
}  // namespace drydock::soc
