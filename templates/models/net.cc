// An Ethernet port with DMA. It sends one frame at a time, and has a queue of buffers to fill.
#include <soc/sdk.h>

namespace {

using namespace drydock::soc;

constexpr size_t kBufferSize = 1536;

class Hardware : public Device, public EthernetInterface, EthernetPort {
 public:
  explicit Hardware(const Node& node) : Device(node) {
    wire_.plug(Wire::kBoard, this);
    control_.on_write([this](uint32_t) { control(); });
    status_.on_write([this](uint32_t) { update(); });
    tx_length_.on_write([this](uint32_t) { transmit(); });
    rx_buffer_.on_write([this](uint32_t address) {
      if (!empty_buffers_.push(PhysAddr{address})) driver_did_wrong("gave too many buffers");
    });
    rx_length_.on_read([this] {
      rx_length_.set(lengths_.pop());
      update();
    });
  }

  Wire& wire() override { return wire_; }

 private:
  void control() {
    if (!enable_) {
      empty_buffers_.clear();
      lengths_.clear();
    }
    cable_changed();
  }

  void transmit() {
    if (wire_.lane(Wire::kBoard).busy()) return driver_did_wrong("sent before TX_DONE");
    frame_.resize(tx_bytes_.get());
    if (!dram().read(PhysAddr{tx_buffer_.value()}, frame_)) return sent("bus error");
    frame_.resize(std::max(frame_.size(), kShortestFrame));
    wire_.send(Wire::kBoard, frame_);
  }

  void sent(Refusal /*refusal*/) override {
    tx_done_.set();
    update();
  }

  Refusal receive(Bytes frame) override {
    if (frame.size() > kBufferSize) return "NIC: frame is too long";
    if (empty_buffers_.empty()) return "NIC: no receive buffer";
    // After a bus error the buffer is still handed back, as a frame too short to use.
    const bool stored = dram().write(empty_buffers_.pop(), frame);
    lengths_.push(stored ? frame.size() : 1);
    update();
    return stored ? "" : "NIC: bus error";
  }

  void cable_changed() override {
    wire_.set_megabits(enable_ && wire_.connected() ? 100 : 0);
    if (link_.get() != wire_.link_up()) link_changed_.set();
    link_.set(wire_.link_up());
    update();
  }

  void update() {
    rx_ready_.set(!lengths_.empty());
    irq_.set(irq_enable_ && (rx_ready_ || tx_done_ || link_changed_));
  }

  Register control_{this, 0x00, "CONTROL"};
  Field<0> enable_{control_, "ENABLE"};
  Field<1> irq_enable_{control_, "IRQ_ENABLE"};
  Register status_{this, 0x04, "STATUS"};
  Field<0> rx_ready_{status_, "RX_READY", Access::kReadOnly};
  Field<1> tx_done_{status_, "TX_DONE", Access::kWriteOneToClear};
  Field<2> link_changed_{status_, "LINK_CHANGED", Access::kWriteOneToClear};
  Field<3> link_{status_, "LINK", Access::kReadOnly};
  Register tx_buffer_{this, 0x08, "TX_BUFFER"};
  Register tx_length_{this, 0x0c, "TX_LENGTH"};  // Writing sends.
  Field<10, 0> tx_bytes_{tx_length_, "BYTES"};
  Register rx_buffer_{this, 0x10, "RX_BUFFER"};  // Writing adds a buffer to the queue.
  Register rx_length_{this, 0x14, "RX_LENGTH"};  // Reading takes the oldest frame's, or gives 0.

  Fifo<PhysAddr, 16> empty_buffers_;
  Fifo<uint32_t, 16> lengths_;
  std::vector<uint8_t> frame_;
  Wire wire_{clock()};
  IrqLine irq_ = interrupt(0);
};

const Model<Hardware> kModel("acme,widget");

}  // namespace
