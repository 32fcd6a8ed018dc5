// An engine that fetches a buffer by DMA and adds up its bytes.
#include <soc/sdk.h>

#include <numeric>

namespace {

using namespace drydock::soc;

class Hardware : public Device {
 public:
  explicit Hardware(const Node& node) : Device(node) {
    control_.on_write([this](uint32_t) {
      if (start_) begin();
      update_interrupt();
    });
    status_.on_write([this](uint32_t) { update_interrupt(); });
  }

 private:
  void begin() {
    if (busy_) return driver_did_wrong("set START while BUSY");
    busy_.set();
    finished_.arm_in(1us + bytes_.get() * 10ns);
  }

  void finish() {
    std::vector<uint8_t> data(bytes_.get());
    const bool fetched = !bus_error_.happens() && dram().read(PhysAddr{source_.value()}, data);
    total_.set(std::accumulate(data.begin(), data.end(), 0U));
    busy_.clear();
    fetched ? done_.set() : error_.set();
    update_interrupt();
  }

  void update_interrupt() { irq_.set(irq_enable_ && (done_ || error_)); }

  Register control_{this, 0x00, "CONTROL"};
  Field<0> start_{control_, "START", Access::kSelfClearing};
  Field<1> irq_enable_{control_, "IRQ_ENABLE"};
  Register status_{this, 0x04, "STATUS"};
  Field<0> done_{status_, "DONE", Access::kWriteOneToClear};
  Field<1> error_{status_, "ERROR", Access::kWriteOneToClear};
  Field<2> busy_{status_, "BUSY", Access::kReadOnly};
  Register source_{this, 0x08, "SOURCE"};
  Register length_{this, 0x0c, "LENGTH"};
  Field<15, 0> bytes_{length_, "BYTES"};
  Register sum_{this, 0x10, "SUM"};
  Field<31, 0> total_{sum_, "TOTAL", Access::kReadOnly};

  IrqLine irq_ = interrupt(0);
  Timer finished_ = timer([this] { finish(); });
  Fault bus_error_{this, "bus_error"};
};

const Model<Hardware> kModel("acme,widget");

}  // namespace
