// The i.MX I2C controller, as the only master on its bus.
#include <array>
#include <map>

#include "soc/board.h"
#include "soc/i2c.h"

namespace drydock::soc {
namespace {

// What each value of IFDR divides the clock by.
constexpr std::array<uint16_t, 64> kDividers{
    30,  32,  36,  42,  48,  52,  60,  72,  80,   88,   104,  128,  144,  160,  192,  240,
    288, 320, 384, 480, 576, 640, 768, 960, 1152, 1280, 1536, 1920, 2304, 2560, 3072, 3840,
    22,  24,  26,  28,  32,  36,  40,  44,  48,   56,   64,   72,   80,   96,   112,  128,
    160, 192, 224, 256, 320, 384, 448, 512, 640,  768,  896,  1024, 1280, 1536, 1792, 2048};
constexpr uint64_t kBitsPerByte = 9;  // With the acknowledgement.

class I2cController : public Device {
 public:
  explicit I2cController(const Node& node) : Device(node) {
    set_bus_clock(clock_signal_);
    i2cr_.on_write([this](uint32_t) { control(); });
    i2sr_.on_write([this](uint32_t bits) {
      if (!iif_.in(bits)) iif_.clear();
      update_interrupt();
    });
    i2dr_.on_write([this](uint32_t) {
      if (mtx_) start_byte();
    });
    // In receive mode a read fetches the byte after the one that it gives.
    i2dr_.on_read([this] {
      if (!mtx_) start_byte();
    });
  }

  void connect() override {
    for (const Node& child : node().children()) {
      if (!node().board().device(child)) continue;
      const std::optional<uint32_t> address = child.u32("reg");
      if (!address || *address > 0x7f) child.reject("'reg' must be a 7-bit I2C address");
      if (!chips_.emplace(*address, &node().board().peer<I2cTarget>(node(), child, "an I2C chip"))
               .second)
        child.reject("has the I2C address of another chip");
    }
  }

 private:
  void control() {
    if (!ien_) i2sr_.reset();
    const bool master = ien_ && msta_;
    if (master && (!is_master_ || rsta_)) expects_address_ = true;
    if (!master && is_master_) {
      byte_done_.cancel();
      if (I2cTarget* chip = std::exchange(chosen_, nullptr)) chip->stopped();
    }
    is_master_ = master;
    ibb_.set(master);
    update_interrupt();
  }

  void start_byte() {
    if (!is_master_) return;
    if (byte_done_.armed()) driver_did_wrong("used I2DR while a byte was still on the bus");
    icf_.clear();
    byte_done_.arm_in(time_of(kBitsPerByte * kDividers.at(ic_.get()), clock_signal_.hertz()));
  }

  void finish_byte() {
    const uint8_t byte = data_.get();
    if (!mtx_) {
      data_.set(chosen_ ? chosen_->give_byte() : 0xff);
      rxak_.set(txak_.get());
    } else if (std::exchange(expects_address_, false)) {
      const auto found = chips_.find(byte >> 1);
      chosen_ =
          found != chips_.end() && found->second->addressed(byte & 1) ? found->second : nullptr;
      rxak_.set(!chosen_);
    } else {
      rxak_.set(!chosen_ || !chosen_->take_byte(byte));
    }
    icf_.set();
    iif_.set();
    update_interrupt();
  }

  void update_interrupt() { irq_.set(iien_ && iif_); }

  Register iadr_{this, 0x00, "IADR", 0, Width::k16};
  Field<7, 1> adr_{iadr_, "ADR"};
  Register ifdr_{this, 0x04, "IFDR", 0, Width::k16};
  Field<5, 0> ic_{ifdr_, "IC"};
  Register i2cr_{this, 0x08, "I2CR", 0, Width::k16};
  Field<2> rsta_{i2cr_, "RSTA", Access::kSelfClearing};
  Field<3> txak_{i2cr_, "TXAK"};
  Field<4> mtx_{i2cr_, "MTX"};
  Field<5> msta_{i2cr_, "MSTA"};
  Field<6> iien_{i2cr_, "IIEN"};
  Field<7> ien_{i2cr_, "IEN"};
  Register i2sr_{this, 0x0c, "I2SR", 0x81, Width::k16};
  Field<0> rxak_{i2sr_, "RXAK", Access::kReadOnly};
  Field<1> iif_{i2sr_, "IIF", Access::kReadOnly};  // Writing 0 clears it.
  Field<5> ibb_{i2sr_, "IBB", Access::kReadOnly};
  Field<7> icf_{i2sr_, "ICF", Access::kReadOnly};
  Register i2dr_{this, 0x10, "I2DR", 0, Width::k16};
  Field<7, 0> data_{i2dr_, "DATA"};

  ClockSignal& clock_signal_ = clock_input();
  IrqLine irq_ = interrupt(0);
  Timer byte_done_ = timer([this] { finish_byte(); });
  std::map<uint32_t, I2cTarget*> chips_;
  I2cTarget* chosen_ = nullptr;
  bool is_master_ = false;
  bool expects_address_ = false;
};

const Model<I2cController> kModel("fsl,imx21-i2c");

}  // namespace
}  // namespace drydock::soc
