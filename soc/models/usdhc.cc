// The i.MX SD host controller, with simple DMA. Data moves at the rate of a 4-bit bus at 25 MHz.
#include "soc/device.h"
#include "soc/sd_card.h"

namespace drydock::soc {
namespace {

constexpr Time kCommandTime = 4us;
constexpr Time kByteTime = 80ns;

constexpr uint32_t kCommandComplete = 1 << 0;
constexpr uint32_t kTransferComplete = 1 << 1;
constexpr uint32_t kCommandTimeout = 1 << 16;
constexpr uint32_t kDataTimeout = 1 << 20;
constexpr uint32_t kDmaError = 1 << 28;

class Usdhc : public Device, public SdSlot {
 public:
  explicit Usdhc(const Node& node) : Device(node) {
    set_bus_clock(clock_input("ipg"));
    set_narrowest_access(Width::k32);
    cmd_xfr_typ_.on_write([this](uint32_t) { start_command(); });
    pres_state_.on_read([this] {
      cihb_.set(command_done_.armed());
      cdihb_.set(data_done_.armed());
      cinst_.set(card_.has_value());
    });
    sys_ctrl_.on_write([this](uint32_t) {
      if (rsta_ || rstc_) command_done_.cancel();
      if (rsta_ || rstd_) data_done_.cancel();
      if (rsta_) reset_registers();
      raise(0);
    });
    int_status_.on_write([this](uint32_t) { raise(0); });
    int_signal_en_.on_write([this](uint32_t) { raise(0); });
  }

  void insert(SdMedium& medium) override { card_.emplace(medium); }

 private:
  void raise(uint32_t events) {
    int_status_.set(int_status_.value() | (events & int_status_en_.value()));
    irq_.set(int_status_.value() & int_signal_en_.value());
  }

  void start_command() {
    if (command_done_.armed()) return driver_did_wrong("sends a command while one is under way");
    command_done_.arm_in(kCommandTime);
  }

  size_t data_size() const { return blksize_.get() * (msbsel_ ? blkcnt_.get() : 1); }

  void end_command() {
    const auto response = card_ ? card_->command(cmdinx_.get(), cmd_arg_.value()) : std::nullopt;
    if (!response && rsptyp_) return raise(kCommandTimeout);
    for (size_t i = 0; response && i < cmd_rsp_.size(); ++i) cmd_rsp_[i].set((*response)[i]);
    raise(kCommandComplete);
    if (!dpsel_ || !card_) return;
    if (!dmaen_ || dmasel_) return model_lacks("any way to move data but simple DMA");
    if (msbsel_ && !(bcen_ && ac12en_))
      return model_lacks("transfers of many blocks without a count and automatic CMD12");
    data_done_.arm_in(data_size() * kByteTime);
  }

  void end_data() {
    const PhysAddr address{ds_addr_.value()};
    buffer_.resize(data_size());
    if (!dtdsel_ && !dram().read(address, buffer_)) return raise(kDmaError);
    if (blksize_.get() != SdCard::kBlock || !card_->transfer(buffer_, dtdsel_.get()))
      return raise(kDataTimeout);
    raise(dtdsel_ && !dram().write(address, buffer_) ? kDmaError : kTransferComplete);
  }

  Register ds_addr_{this, 0x00, "DS_ADDR"};
  Register blk_att_{this, 0x04, "BLK_ATT"};
  Field<12, 0> blksize_{blk_att_, "BLKSIZE"};
  Field<31, 16> blkcnt_{blk_att_, "BLKCNT"};
  Register cmd_arg_{this, 0x08, "CMD_ARG"};
  Register cmd_xfr_typ_{this, 0x0c, "CMD_XFR_TYP"};
  Field<17, 16> rsptyp_{cmd_xfr_typ_, "RSPTYP"};
  Field<19> cccen_{cmd_xfr_typ_, "CCCEN"};
  Field<20> cicen_{cmd_xfr_typ_, "CICEN"};
  Field<21> dpsel_{cmd_xfr_typ_, "DPSEL"};
  Field<29, 24> cmdinx_{cmd_xfr_typ_, "CMDINX"};
  std::array<Register, 4> cmd_rsp_{{{this, 0x10, "CMD_RSP0"},
                                    {this, 0x14, "CMD_RSP1"},
                                    {this, 0x18, "CMD_RSP2"},
                                    {this, 0x1c, "CMD_RSP3"}}};
  Register pres_state_{this, 0x24, "PRES_STATE"};
  Field<0> cihb_{pres_state_, "CIHB", Access::kReadOnly};
  Field<1> cdihb_{pres_state_, "CDIHB", Access::kReadOnly};
  Field<16> cinst_{pres_state_, "CINST", Access::kReadOnly};
  Register prot_ctrl_{this, 0x28, "PROT_CTRL"};
  Field<2, 1> dtw_{prot_ctrl_, "DTW"};
  Field<5, 4> emode_{prot_ctrl_, "EMODE"};
  Field<9, 8> dmasel_{prot_ctrl_, "DMASEL"};
  Register sys_ctrl_{this, 0x2c, "SYS_CTRL"};
  Field<7, 4> dvs_{sys_ctrl_, "DVS"};
  Field<15, 8> sdclkfs_{sys_ctrl_, "SDCLKFS"};
  Field<19, 16> dtocv_{sys_ctrl_, "DTOCV"};
  Field<24> rsta_{sys_ctrl_, "RSTA", Access::kSelfClearing};
  Field<25> rstc_{sys_ctrl_, "RSTC", Access::kSelfClearing};
  Field<26> rstd_{sys_ctrl_, "RSTD", Access::kSelfClearing};
  Register int_status_{this, 0x30, "INT_STATUS"};
  Field<0> cc_{int_status_, "CC", Access::kWriteOneToClear};
  Field<1> tc_{int_status_, "TC", Access::kWriteOneToClear};
  Field<16> ctoe_{int_status_, "CTOE", Access::kWriteOneToClear};
  Field<20> dtoe_{int_status_, "DTOE", Access::kWriteOneToClear};
  Field<28> dmae_{int_status_, "DMAE", Access::kWriteOneToClear};
  Register int_status_en_{this, 0x34, "INT_STATUS_EN"};
  Register int_signal_en_{this, 0x38, "INT_SIGNAL_EN"};
  Register mix_ctrl_{this, 0x48, "MIX_CTRL"};
  Field<0> dmaen_{mix_ctrl_, "DMAEN"};
  Field<1> bcen_{mix_ctrl_, "BCEN"};
  Field<2> ac12en_{mix_ctrl_, "AC12EN"};
  Field<4> dtdsel_{mix_ctrl_, "DTDSEL"};
  Field<5> msbsel_{mix_ctrl_, "MSBSEL"};

  IrqLine irq_ = interrupt(0);
  Timer command_done_{clock(), [this] { end_command(); }};
  Timer data_done_{clock(), [this] { end_data(); }};
  std::optional<SdCard> card_;
  std::vector<uint8_t> buffer_;
};

const Model<Usdhc> kModel("fsl,imx6ul-usdhc");

}  // namespace
}  // namespace drydock::soc
