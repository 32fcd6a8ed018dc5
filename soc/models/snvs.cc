// The battery-backed part of the SNVS: a 47-bit counter of a 32,768 Hz crystal, its alarm, and the
// power switch.
#include "soc/board.h"

namespace drydock::soc {
namespace {

constexpr uint32_t kHertz = 32768;

class Snvs : public Device {
 public:
  explicit Snvs(const Node& node) : Device(node) {
    lpcr_.on_write([this](uint32_t) {
      if (dp_en_ && top_) this->node().board().on_power_off();
      catch_up();
      counting_ = static_cast<bool>(srtc_env_);
      arm_alarm();
    });
    lpsr_.on_write([this](uint32_t) { update_interrupt(); });
    lpsrtcmr_.on_read([this] { catch_up(); });
    lpsrtclr_.on_read([this] { catch_up(); });
    lpsrtcmr_.on_write([this](uint32_t bits) { load(uint64_t{bits & 0x7fff} << 32, ~0U); });
    lpsrtclr_.on_write([this](uint32_t bits) { load(bits, ~uint64_t{~0U}); });
    lptar_.on_write([this](uint32_t) {
      if (lpta_en_) driver_did_wrong("set the alarm while it was enabled");
      arm_alarm();
    });
  }

  // The board gives the interrupt to the node of the RTC, which is a child of this one.
  void connect() override {
    for (const Node& child : node().children()) {
      const std::vector<std::string_view> compatible = child.strings("compatible");
      if (!compatible.empty() && compatible[0] == "fsl,sec-v4.0-mon-rtc-lp")
        irq_ = interrupt_of(child, 0);
    }
  }

 private:
  void catch_up() {
    const uint64_t ticks = cycles_in(clock().now(), kHertz);
    if (counting_) count_ += ticks - ticks_seen_;
    ticks_seen_ = ticks;
    lpsrtcmr_.set(count_ >> 32 & 0x7fff);
    lpsrtclr_.set(count_);
  }

  void load(uint64_t bits, uint64_t kept) {
    if (counting_)
      return driver_did_wrong("set the counter while it was running, which is ignored");
    count_ = (count_ & kept) | bits;
  }

  void arm_alarm() {
    catch_up();
    const uint64_t due = uint64_t{lptar_.value()} * kHertz;
    if (counting_ && lpta_en_ && count_ < due + kHertz) {
      alarm_.arm_at(time_of(ticks_seen_ + (due > count_ ? due - count_ : 0), kHertz));
    } else {
      alarm_.cancel();
    }
    update_interrupt();
  }

  void update_interrupt() { irq_.set(lpta_ && lpta_en_ && lpwui_en_); }

  Register lpcr_{this, 0x38, "LPCR"};
  Field<0> srtc_env_{lpcr_, "SRTC_ENV"};
  Field<1> lpta_en_{lpcr_, "LPTA_EN"};
  Field<3> lpwui_en_{lpcr_, "LPWUI_EN"};
  Field<5> dp_en_{lpcr_, "DP_EN"};
  Field<6> top_{lpcr_, "TOP", Access::kSelfClearing};
  Register lpsr_{this, 0x4c, "LPSR", 0x08};
  Field<0> lpta_{lpsr_, "LPTA", Access::kWriteOneToClear};
  Field<3> pgd_{lpsr_, "PGD", Access::kWriteOneToClear};
  Register lpsrtcmr_{this, 0x50, "LPSRTCMR"};
  Register lpsrtclr_{this, 0x54, "LPSRTCLR"};
  Register lptar_{this, 0x58, "LPTAR"};
  Register lppgdr_{this, 0x64, "LPPGDR"};
  Register lpgpr_{this, 0x68, "LPGPR"};

  IrqLine irq_;
  Timer alarm_ = timer([this] {
    lpta_.set();
    update_interrupt();
  });
  uint64_t count_ = 0;
  uint64_t ticks_seen_ = 0;
  bool counting_ = false;
};

const Model<Snvs> kModel("fsl,sec-v4.0-mon");

}  // namespace
}  // namespace drydock::soc
