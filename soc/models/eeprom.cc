// Serial EEPROMs: the 24-series on I2C and the 25-series on SPI.
#include <bit>

#include "soc/device.h"
#include "soc/i2c.h"
#include "soc/spi.h"

namespace drydock::soc {
namespace {

constexpr Time kWriteCycle = 5ms;
constexpr uint32_t kLargestMemory = 16 << 20;

// Bytes that are written wait in a page buffer, where their address wraps, until the write cycle.
class Eeprom : public Device {
 protected:
  Eeprom(const Node& node, uint32_t size, uint32_t page)
      : Device(node),
        size_(node.u32("size").value_or(size)),
        page_(node.u32("pagesize").value_or(page)) {
    if (!std::has_single_bit(size_) || !std::has_single_bit(page_) || page_ > size_ ||
        size_ > kLargestMemory)
      node.reject("'size' and 'pagesize' must be powers of two, up to 16 MiB");
  }

  uint32_t size() const { return size_; }
  uint32_t address() const { return address_; }
  bool busy() const { return clock().now() < ready_; }
  void take_address_byte(uint8_t byte) { address_ = (address_ << 8 | byte) % size_; }
  void clear_address() { address_ = 0; }

  uint8_t read_next() {
    const uint32_t at = std::exchange(address_, (address_ + 1) % size_);
    return cells_.empty() ? 0xff : cells_[at];
  }

  void write_next(uint8_t byte) {
    if (!waiting_.empty() && address_ % page_ == 0)
      driver_did_wrong("wrote past the end of a page, which wraps to its start");
    waiting_.emplace_back(address_, byte);
    address_ = address_ / page_ * page_ + (address_ + 1) % page_;
  }

  void abandon_write() { waiting_.clear(); }
  void start_write_cycle() { ready_ = clock().now() + kWriteCycle; }

  // False if nothing was waiting.
  bool commit() {
    if (waiting_.empty()) return false;
    cells_.resize(size_, 0xff);
    for (const auto& [at, byte] : std::exchange(waiting_, {})) cells_[at] = byte;
    start_write_cycle();
    return true;
  }

 private:
  uint32_t size_;
  uint32_t page_;
  uint32_t address_ = 0;
  Time ready_{};
  std::vector<uint8_t> cells_;  // Empty while it is blank.
  std::vector<std::pair<uint32_t, uint8_t>> waiting_;
};

template <uint32_t kSize, uint32_t kPage>
class At24 : public Eeprom, public I2cTarget {
 public:
  explicit At24(const Node& node) : Eeprom(node, kSize, kPage) {}

  // Through a write cycle it does not answer.
  bool addressed(bool for_reading) override {
    abandon_write();
    address_bytes_ = for_reading ? 0 : size() > 256 ? 2 : 1;
    return !busy();
  }

  bool take_byte(uint8_t byte) override {
    if (!address_bytes_) {
      write_next(byte);
    } else {
      --address_bytes_;
      take_address_byte(byte);
    }
    return true;
  }

  uint8_t give_byte() override { return read_next(); }
  void stopped() override { commit(); }

 private:
  int address_bytes_ = 0;  // Still to come.
};

class At25 : public Eeprom, public SpiTarget {
 public:
  explicit At25(const Node& node)
      : Eeprom(node, 32768, 64), address_bytes_(node.u32("address-width").value_or(16) / 8) {}

  bool works_in_mode(unsigned mode) const override { return mode == 0 || mode == 3; }

  void selected() override {
    command_ = kNone;
    bytes_seen_ = 0;
    clear_address();
  }

  uint8_t exchange(uint8_t byte) override {
    const uint32_t position = bytes_seen_++;
    if (position == 0) {
      begin(static_cast<Command>(byte));
    } else if (command_ == kReadStatus) {
      return busy() ? 0xff : protection_ | (write_enabled_ ? kWriteEnabled : 0);
    } else if (command_ == kWriteStatus && position == 1) {
      protection_ = byte & kProtectionBits;
    } else if ((command_ == kRead || command_ == kWrite) && position <= address_bytes_) {
      take_address_byte(byte);
    } else if (command_ == kRead) {
      return read_next();
    } else if (command_ == kWrite && !is_protected()) {
      write_next(byte);
    }
    return 0xff;
  }

  void deselected() override {
    if (command_ == kWriteEnable || command_ == kWriteDisable)
      write_enabled_ = command_ == kWriteEnable;
    if (command_ == kWriteStatus) start_write_cycle();
    if (command_ == kWriteStatus || commit()) write_enabled_ = false;
  }

 private:
  enum Command : uint8_t {
    kNone,
    kWriteStatus,
    kWrite,
    kRead,
    kWriteDisable,
    kReadStatus,
    kWriteEnable,
  };
  static constexpr uint8_t kWriteEnabled = 0x02;
  static constexpr uint8_t kProtectionBits = 0x8c;

  void begin(Command command) {
    if (busy() && command != kReadStatus) {
      driver_did_wrong("sent a command during a write cycle, when it is ignored");
    } else if ((command == kWrite || command == kWriteStatus) && !write_enabled_) {
      driver_did_wrong("wrote without WREN, so the write is ignored");
    } else {
      command_ = command;
    }
  }

  // BP1 and BP0 protect nothing, the top quarter, the top half or all.
  bool is_protected() const {
    const unsigned level = protection_ >> 2 & 3;
    return level && address() >= size() - (size() >> (3 - level));
  }

  uint32_t address_bytes_;
  Command command_ = kNone;
  uint32_t bytes_seen_ = 0;
  bool write_enabled_ = false;
  uint8_t protection_ = 0;
};

const Model<At24<256, 8>> k24c02("atmel,24c02");
const Model<At24<4096, 32>> k24c32("atmel,24c32");
const Model<At24<32768, 64>> k24c256("atmel,24c256");
const Model<At25> kAt25("atmel,at25");

}  // namespace
}  // namespace drydock::soc
