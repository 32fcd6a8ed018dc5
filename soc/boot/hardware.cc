#include "soc/boot/hardware.h"

#include <fmt/core.h>

#include <deque>

#include "soc/device.h"

namespace drydock::soc {
namespace {

// The DDR controller, with DDR3 on chip select 0. It checks that the steps are taken, but not the
// timings and calibrations, which it only keeps.
class Mmdc : public Device, public DdrController {
 public:
  explicit Mmdc(const Node& node) : Device(node) {
    for (const auto& [offset, name] : {std::pair{0x04, "MDPDC"},
                                       {0x08, "MDOTC"},
                                       {0x0c, "MDCFG0"},
                                       {0x10, "MDCFG1"},
                                       {0x14, "MDCFG2"},
                                       {0x18, "MDMISC"},
                                       {0x2c, "MDRWD"},
                                       {0x30, "MDOR"},
                                       {0x40, "MDASP"},
                                       {0x400, "MAARCR"},
                                       {0x404, "MAPSR"}})
      kept_.emplace_back(this, offset, name);
    for (uint32_t offset = 0x800; offset <= 0x8c4; offset += 4)
      kept_.emplace_back(this, offset, fmt::format("PHY_{:03X}", offset));
    mdscr_.on_write([this](uint32_t) { command(); });
  }

  std::string missing_step() const override {
    if (!sde_0_) return "MDCTL has not enabled chip select 0";
    for (const unsigned number : {2, 3, 1, 0}) {
      if (!(modes_loaded_ >> number & 1))
        return fmt::format("MDSCR has not loaded the memory's mode register {}", number);
    }
    if (!calibrated_) return "MDSCR has not sent the ZQ calibration command";
    if (ref_sel_.get() == kNoRefresh) return "MDREF has not started refresh";
    return con_req_ ? "MDSCR still asks for configuration mode" : "";
  }

 private:
  static constexpr uint32_t kLoadModeRegister = 3, kCalibrate = 4, kNoRefresh = 3;

  void command() {
    con_ack_.set(con_req_.get());
    if (!cmd_ || cmd_cs_) return;
    if (!con_req_ || !sde_0_)
      return driver_did_wrong("a command was sent without CON_REQ, or before SDE_0 was set");
    if (cmd_.get() == kLoadModeRegister) modes_loaded_ |= 1U << cmd_ba_.get();
    if (cmd_.get() == kCalibrate) calibrated_ = true;
  }

  Register mdctl_{this, 0x00, "MDCTL", 0x0311'0000};
  Field<17, 16> dsiz_{mdctl_, "DSIZ"};
  Field<19> bl_{mdctl_, "BL"};
  Field<22, 20> col_{mdctl_, "COL"};
  Field<26, 24> row_{mdctl_, "ROW"};
  Field<30> sde_1_{mdctl_, "SDE_1"};
  Field<31> sde_0_{mdctl_, "SDE_0"};
  Register mdscr_{this, 0x1c, "MDSCR"};
  Field<2, 0> cmd_ba_{mdscr_, "CMD_BA"};
  Field<3> cmd_cs_{mdscr_, "CMD_CS"};
  Field<6, 4> cmd_{mdscr_, "CMD"};
  Field<14> con_ack_{mdscr_, "CON_ACK", Access::kReadOnly};
  Field<15> con_req_{mdscr_, "CON_REQ"};
  Field<31, 16> cmd_addr_{mdscr_, "CMD_ADDR"};
  Register mdref_{this, 0x20, "MDREF", 0x0000'c000};
  Field<13, 11> refr_{mdref_, "REFR"};
  Field<15, 14> ref_sel_{mdref_, "REF_SEL"};
  Field<31, 16> ref_cnt_{mdref_, "REF_CNT"};
  std::deque<Register> kept_;

  uint32_t modes_loaded_ = 0;
  bool calibrated_ = false;
};

// The reset controller, which latches the boot pins at power-on.
class Src : public Device, public BootPins {
 public:
  using Device::Device;

  void strap(BootDevice device) override {
    constexpr uint32_t kInternalBoot = 2;
    boot_cfg1_.set(static_cast<uint32_t>(device) << 4);
    bmod_.set(kInternalBoot);
  }

 private:
  Register sbmr1_{this, 0x04, "SBMR1"};
  Field<7, 0> boot_cfg1_{sbmr1_, "BOOT_CFG1", Access::kReadOnly};
  Register srsr_{this, 0x08, "SRSR", 1};
  Field<0> power_on_{srsr_, "IPP_RESET_B", Access::kWriteOneToClear};
  Register sbmr2_{this, 0x1c, "SBMR2"};
  Field<25, 24> bmod_{sbmr2_, "BMOD", Access::kReadOnly};
};

const Model<Mmdc> kMmdc(kBootCompatibles[0]);
const Model<Src> kSrc(kBootCompatibles[1]);

}  // namespace
}  // namespace drydock::soc
