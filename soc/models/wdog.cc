// The watchdog. Once it is enabled, nothing but a reset stops it.
#include "soc/board.h"

namespace drydock::soc {
namespace {

constexpr Time kCount = 500ms;

class Watchdog : public Device {
 public:
  explicit Watchdog(const Node& node) : Device(node) {
    set_bus_clock(clock_input());
    set_narrowest_access(Width::k16);
    wcr_.on_write([this](uint32_t) {
      if (!srs_ || !wda_) reset_board("at software's request");
      if (wde_ && !std::exchange(enabled_, true)) reload();
      wde_.set(enabled_);
    });
    wsr_.on_write([this](uint32_t word) {
      if (std::exchange(last_service_word_, word) == 0x5555 && word == 0xaaaa && enabled_) reload();
    });
    // WIE and WICT take only their first write.
    wicr_.on_write([this](uint32_t bits) {
      if (!warning_setting_) warning_setting_ = bits;
      wie_.set(wie_.in(*warning_setting_));
      wict_.set(wict_.in(*warning_setting_));
      if (enabled_) arm_warning();
      irq_.set(wie_ && wtis_);
    });
  }

 private:
  void reload() {
    deadline_ = clock().now() + (wt_.get() + 1) * kCount;
    timeout_.arm_at(deadline_);
    arm_warning();
  }

  void arm_warning() {
    const Time when = deadline_ - wict_.get() * kCount;
    when > clock().now() ? warning_.arm_at(when) : warning_.cancel();
  }

  void reset_board(const char* why) {
    node().board().reset(node().path() + " reset the board " + why);
  }

  Register wcr_{this, 0x0, "WCR", 0x30, Width::k16};
  Field<0> wdzst_{wcr_, "WDZST"};
  Field<1> wdbg_{wcr_, "WDBG"};
  Field<2> wde_{wcr_, "WDE"};
  Field<3> wdt_{wcr_, "WDT"};
  Field<4> srs_{wcr_, "SRS"};
  Field<5> wda_{wcr_, "WDA"};
  Field<6> sre_{wcr_, "SRE"};
  Field<7> wdw_{wcr_, "WDW"};
  Field<15, 8> wt_{wcr_, "WT"};
  Register wsr_{this, 0x2, "WSR", 0, Width::k16};
  Register wrsr_{this, 0x4, "WRSR", 0x10, Width::k16};
  Field<4> por_{wrsr_, "POR", Access::kReadOnly};
  Register wicr_{this, 0x6, "WICR", 4, Width::k16};
  Field<7, 0> wict_{wicr_, "WICT"};
  Field<14> wtis_{wicr_, "WTIS", Access::kWriteOneToClear};
  Field<15> wie_{wicr_, "WIE"};
  Register wmcr_{this, 0x8, "WMCR", 0, Width::k16};
  Field<0> pde_{wmcr_, "PDE"};

  IrqLine irq_ = interrupt(0);
  Timer timeout_ = timer([this] { reset_board("because nothing serviced it in time"); });
  Timer warning_ = timer([this] {
    wtis_.set();
    irq_.set(wie_ && wtis_);
  });
  Time deadline_{};
  std::optional<uint32_t> warning_setting_;
  uint32_t last_service_word_ = 0;
  bool enabled_ = false;
};

const Model<Watchdog> kModel("fsl,imx21-wdt");

}  // namespace
}  // namespace drydock::soc
