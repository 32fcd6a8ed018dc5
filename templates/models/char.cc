// A slow pipe that turns letters to capitals. It has a FIFO at each end.
#include <soc/sdk.h>

#include <cctype>

namespace {

using namespace drydock::soc;

class Hardware : public Device {
 public:
  explicit Hardware(const Node& node) : Device(node) {
    control_.on_write([this](uint32_t) { update(); });
    data_.on_write([this](uint32_t byte) {
      if (!input_.push(byte)) driver_did_wrong("wrote DATA without ROOM");
      update();
    });
    data_.on_read([this] {
      data_.set(output_.pop());
      update();
    });
  }

 private:
  void convert_one() {
    output_.push(std::toupper(input_.pop()));
    update();
  }

  void update() {
    ready_.set(!output_.empty());
    room_.set(!input_.full());
    if (!input_.empty() && !output_.full() && !converted_.armed()) converted_.arm_in(100us);
    irq_.set((ready_ && on_ready_) || (room_ && on_room_));
  }

  Register data_{this, 0x00, "DATA"};
  Register status_{this, 0x04, "STATUS", 0x2};
  Field<0> ready_{status_, "READY", Access::kReadOnly};
  Field<1> room_{status_, "ROOM", Access::kReadOnly};
  Register control_{this, 0x08, "IRQ_ENABLE"};
  Field<0> on_ready_{control_, "READY"};
  Field<1> on_room_{control_, "ROOM"};

  Fifo<uint8_t, 16> input_;
  Fifo<uint8_t, 16> output_;
  IrqLine irq_ = interrupt(0);
  Timer converted_ = timer([this] { convert_one(); });
};

const Model<Hardware> kModel("acme,widget");

}  // namespace
