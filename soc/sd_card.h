// A high-capacity SD card, at the level of its commands (SD Physical Layer Specification, 4.7).
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

namespace drydock::soc {

// What a card keeps its bytes in. False is a failure of the medium.
class SdMedium {
 public:
  virtual ~SdMedium() = default;
  virtual uint64_t size() const = 0;
  virtual bool read(uint64_t offset, std::span<uint8_t> bytes) = 0;
  virtual bool write(uint64_t offset, std::span<const uint8_t> bytes) = 0;
};

// What the model of a host controller implements.
class SdSlot {
 public:
  virtual ~SdSlot() = default;
  virtual void insert(SdMedium& medium) = 0;
};

class SdCard {
 public:
  static constexpr size_t kBlock = 512;
  // Without its CRC, and with the lowest word first.
  using Response = std::array<uint32_t, 4>;

  explicit SdCard(SdMedium& medium) : medium_(medium) {}

  // None if the card stays silent, as it does for a command that is illegal in its state.
  std::optional<Response> command(unsigned index, uint32_t argument);
  // The whole data phase of the last command, which also stops it.
  bool transfer(std::span<uint8_t> bytes, bool reading);

 private:
  enum State : uint8_t { kIdle, kReady, kIdentified, kStandBy, kTransfer, kSending, kReceiving };

  std::optional<Response> go(bool legal, State next, Response response);

  SdMedium& medium_;
  State state_ = kIdle;
  bool expects_application_command_ = false;
  uint64_t offset_ = 0;
};

}  // namespace drydock::soc
