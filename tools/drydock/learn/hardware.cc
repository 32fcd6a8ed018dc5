// The made-up devices that lessons 8 to 11 drive. Each lesson's text has its data sheet. They are
// built in, so that checking a lesson compiles no model.
#include <deque>
#include <numeric>

#include "soc/sdk.h"

namespace drydock::soc {
namespace {

// A converter whose samples count up from 1.
class Sampler : public Device {
 public:
  explicit Sampler(const Node& node) : Device(node) {
    set_narrowest_access(Width::k32);
    control_.on_write([this](uint32_t) { update_interrupt(); });
    status_.on_write([this](uint32_t) { update_interrupt(); });
    data_.on_read([this] {
      ready_.clear();
      update_interrupt();
    });
    count_.on_write([this](uint32_t) {
      next_in_buffer_ = PhysAddr(buffer_.value());
      left_ ? next_sample_.arm_in(kPeriod) : next_sample_.cancel();
    });
  }

 private:
  static constexpr Time kPeriod = 10us;

  void convert() {
    sample_.set(sample_.get() + 1);
    left_.set(left_.get() - 1);
    if (left_) next_sample_.arm_in(kPeriod);
    if (dma_) {
      const auto bytes =
          std::bit_cast<std::array<uint8_t, 2>>(static_cast<uint16_t>(sample_.get()));
      if (!dram().write(next_in_buffer_, bytes)) driver_did_wrong("BUFFER is not in DRAM");
      next_in_buffer_ = next_in_buffer_ + bytes.size();
      done_.set(!left_);
    } else {
      ready_.set();
    }
    update_interrupt();
  }

  void update_interrupt() { irq_.set(irq_enable_ && (ready_ || done_)); }

  Register id_{this, 0x00, "ID", 0x5a4d'0207};
  Field<31, 16> part_{id_, "PART", Access::kReadOnly};
  Field<15, 8> major_{id_, "MAJOR", Access::kReadOnly};
  Field<7, 0> minor_{id_, "MINOR", Access::kReadOnly};
  Register control_{this, 0x04, "CONTROL", 0x9000};
  Field<15, 12> trim_{control_, "TRIM"};
  Field<6, 4> gain_{control_, "GAIN"};
  Field<1> dma_{control_, "DMA"};
  Field<0> irq_enable_{control_, "IRQ_ENABLE"};
  Register status_{this, 0x08, "STATUS", 0xc};
  Field<3> brown_out_{status_, "BROWN_OUT", Access::kWriteOneToClear};
  Field<2> power_on_{status_, "POWER_ON", Access::kWriteOneToClear};
  Field<1> done_{status_, "DONE", Access::kWriteOneToClear};
  Field<0> ready_{status_, "READY", Access::kReadOnly};
  Register data_{this, 0x0c, "DATA"};
  Field<15, 0> sample_{data_, "SAMPLE", Access::kReadOnly};
  Register count_{this, 0x10, "COUNT"};
  Field<15, 0> left_{count_, "SAMPLES"};
  Register buffer_{this, 0x14, "BUFFER"};
  Register label0_{this, 0x20, "LABEL0", 0x5634'1253};
  Register label1_{this, 0x24, "LABEL1", 0x0000'0078};

  PhysAddr next_in_buffer_{};
  IrqLine irq_ = interrupt(0);
  Timer next_sample_ = timer([this] { convert(); });
};

// Adds 1 to each byte of the buffers that a ring of descriptors names.
class Adder : public Device {
 public:
  explicit Adder(const Node& node) : Device(node) {
    dram().rings.push_back(&ring_);
    start_.on_write([this](uint32_t address) { ring_.start = PhysAddr(address); });
    doorbell_.on_write([this](uint32_t) {
      dram().ring_doorbell(ring_);
      job_.arm_in(kJobTime);
    });
  }
  ~Adder() override { std::erase(dram().rings, &ring_); }

 private:
  static constexpr Time kJobTime = 2us;
  static constexpr uint32_t kSlots = 8;
  static constexpr uint32_t kOwn = 1U << 31;
  struct Descriptor {
    PhysAddr address;
    uint32_t size, spare, flags;
  };
  using Raw = std::array<uint8_t, sizeof(Descriptor)>;

  void do_job() {
    const PhysAddr slot = ring_.start + ring_.closed % kSlots * sizeof(Descriptor);
    Raw raw{};
    if (!dram().read(slot, raw)) return driver_did_wrong("RING is not in DRAM");
    auto descriptor = std::bit_cast<Descriptor>(raw);
    if (!(descriptor.flags & kOwn)) return;
    ring_.running = true;
    std::vector<uint8_t> bytes(static_cast<uint16_t>(descriptor.size));
    bool reached = dram().read(descriptor.address, bytes);
    for (uint8_t& byte : bytes) last_seen_.set(byte++);
    descriptor.flags &= ~kOwn;
    reached = reached && dram().write(descriptor.address, bytes) &&
              dram().write(slot, std::bit_cast<Raw>(descriptor));
    if (!reached) return driver_did_wrong("a buffer is not in DRAM");
    ++ring_.closed;
    job_.arm_in(kJobTime);
  }

  Register start_{this, 0x00, "RING"};
  Register doorbell_{this, 0x04, "DOORBELL"};
  Register last_seen_{this, 0x08, "LAST_SEEN"};

  DescriptorRing ring_{.stride = sizeof(Descriptor), .owner_byte = 15, .owner_mask = kOwn >> 24};
  Timer job_ = timer([this] { do_job(); });
};

// An Ethernet port whose frames pass through FIFOs, a word at a time.
class Nic : public Device, public EthernetInterface, EthernetPort {
 public:
  explicit Nic(const Node& node) : Device(node) {
    wire_.plug(Wire::kBoard, this);
    control_.on_write([this](uint32_t) { cable_changed(); });
    tx_data_.on_write([this](uint32_t word) {
      if (building_.size() >= kLongestFrame) return driver_did_wrong("overfilled the FIFO");
      building_.resize(building_.size() + sizeof word);
      store(&building_[building_.size() - sizeof word], word);
    });
    tx_length_.on_write([this](uint32_t length) { queue_frame(length); });
    rx_length_.on_read([this] { next_frame(); });
    rx_data_.on_read([this] {
      rx_data_.set(read_at_ < reading_.size() ? load<uint32_t>(&reading_[read_at_]) : 0);
      read_at_ += sizeof(uint32_t);
    });
    test_frames_.on_write([this](uint32_t count) { make_up_frames(count); });
  }

  Wire& wire() override { return wire_; }

 private:
  using Frame = std::vector<uint8_t>;
  static constexpr size_t kLongestFrame = 1536;
  static constexpr size_t kMostFrames = 256;
  static constexpr uint16_t kTestType = 0x88b5;

  void queue_frame(size_t length) {
    Frame frame = std::exchange(building_, {});
    frame.resize(std::min(length, frame.size()));
    sent_sum_.set(std::accumulate(frame.begin(), frame.end(), 0U));
    frame.resize(std::max(frame.size(), kShortestFrame));
    if (outgoing_.size() == kMostFrames) return;
    outgoing_.push_back(std::move(frame));
    if (outgoing_.size() == 1) wire_.send(Wire::kBoard, outgoing_.front());
  }

  void sent(Refusal /*refusal*/) override {
    outgoing_.pop_front();
    if (!outgoing_.empty()) wire_.send(Wire::kBoard, outgoing_.front());
  }

  Refusal receive(Bytes frame) override {
    if (!enable_) return "NIC: not enabled";
    if (incoming_.size() == kMostFrames) return "NIC: receive FIFO is full";
    incoming_.emplace_back(frame.begin(), frame.end());
    update_interrupt();
    return {};
  }

  // Broadcasts, each with its number in every byte of its payload.
  void make_up_frames(size_t count) {
    for (size_t number = 0; number < std::min(count, kMostFrames); ++number) {
      Frame frame(kShortestFrame + 1, number);
      std::fill_n(frame.begin(), 6, 0xff);
      store_be16(&frame[12], kTestType);
      receive(frame);
    }
  }

  void next_frame() {
    reading_ = incoming_.empty() ? Frame() : std::move(incoming_.front());
    if (!incoming_.empty()) incoming_.pop_front();
    rx_length_.set(reading_.size());
    reading_.resize((reading_.size() + 3) & ~3U);
    read_at_ = 0;
    update_interrupt();
  }

  void cable_changed() override {
    wire_.set_megabits(enable_ && wire_.connected() ? 100 : 0);
    update_interrupt();
  }

  void update_interrupt() { irq_.set(rx_irq_ && !incoming_.empty()); }

  Register control_{this, 0x00, "CONTROL"};
  Field<1> rx_irq_{control_, "RX_IRQ"};
  Field<0> enable_{control_, "ENABLE"};
  Register tx_data_{this, 0x04, "TX_DATA"};
  Register tx_length_{this, 0x08, "TX_LENGTH"};
  Register rx_length_{this, 0x0c, "RX_LENGTH"};
  Register rx_data_{this, 0x10, "RX_DATA"};
  Register test_frames_{this, 0x20, "TEST_FRAMES"};
  Register sent_sum_{this, 0x24, "SENT_SUM"};

  Frame building_, reading_;
  size_t read_at_ = 0;
  std::deque<Frame> outgoing_, incoming_;
  Wire wire_{clock()};
  IrqLine irq_ = interrupt(0);
};

const Model<Sampler> kSampler("drydock,sampler");
const Model<Adder> kAdder("drydock,adder");
const Model<Nic> kNic("drydock,nic");

}  // namespace
}  // namespace drydock::soc
