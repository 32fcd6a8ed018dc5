#include "soc/sd_card.h"

#include <utility>

namespace drydock::soc {
namespace {

enum Command : uint8_t {
  kGoIdleState = 0,
  kAllSendCid = 2,
  kSendRelativeAddress = 3,
  kSelectCard = 7,
  kSendInterfaceCondition = 8,
  kSendCsd = 9,
  kStopTransmission = 12,
  kSendStatus = 13,
  kSetBlockLength = 16,
  kReadSingleBlock = 17,
  kReadMultipleBlock = 18,
  kWriteBlock = 24,
  kWriteMultipleBlock = 25,
  kNextIsApplicationCommand = 55,
};
enum ApplicationCommand : uint8_t { kSetBusWidth = 6, kSendOperatingCondition = 41 };

constexpr uint32_t kAddress = 0x4567 << 16;
constexpr uint32_t kPoweredUpHighCapacity = 0xc0ff8000;
constexpr uint32_t kReadyForData = 1 << 8;
constexpr uint32_t kApplicationCommand = 1 << 5;
constexpr uint64_t kCapacityUnit = 512 << 10;

}  // namespace

std::optional<SdCard::Response> SdCard::go(bool legal, State next, Response response) {
  if (!legal) return std::nullopt;
  state_ = next;
  return response;
}

std::optional<SdCard::Response> SdCard::command(unsigned index, uint32_t argument) {
  const uint32_t status = state_ << 9 | kReadyForData;
  const bool addressed = (argument & 0xffff0000) == (state_ < kStandBy ? 0 : kAddress);
  if (std::exchange(expects_application_command_, false)) {
    if (index == kSendOperatingCondition)
      return go(state_ == kIdle, argument & 1 << 30 ? kReady : kIdle,
                {kPoweredUpHighCapacity & (argument << 1 | ~(1U << 31))});
    if (index == kSetBusWidth)
      return go(state_ == kTransfer, kTransfer, {status | kApplicationCommand});
  }
  const auto last_unit = static_cast<uint32_t>((medium_.size() - 1) / kCapacityUnit);
  switch (index) {
    case kGoIdleState: return go(true, kIdle, {});
    case kAllSendCid:
      return go(state_ == kReady, kIdentified, {0x01000001, 0x444b1000, 0x44445259, 0x000044});
    case kSendRelativeAddress:
      return go(state_ == kIdentified || state_ == kStandBy, kStandBy, {kAddress | status});
    case kSelectCard: return go(state_ == kStandBy && addressed, kTransfer, {status});
    case kSendInterfaceCondition: return go(state_ == kIdle, kIdle, {argument & 0xfff});
    case kSendCsd:
      return go(state_ == kStandBy && addressed, kStandBy,
                {0x800a4000, last_unit << 8 | 0x7f, 0x325b5900, 0x400e00});
    case kStopTransmission: return go(state_ > kTransfer, kTransfer, {status});
    case kSendStatus: return go(state_ >= kStandBy && addressed, state_, {status});
    case kSetBlockLength: return go(state_ == kTransfer, kTransfer, {status});
    case kReadSingleBlock:
    case kReadMultipleBlock:
    case kWriteBlock:
    case kWriteMultipleBlock:
      offset_ = uint64_t{argument} * kBlock;
      return go(state_ == kTransfer, index < kWriteBlock ? kSending : kReceiving, {status});
    case kNextIsApplicationCommand:
      return go(expects_application_command_ = addressed, state_, {status | kApplicationCommand});
    default: return std::nullopt;
  }
}

bool SdCard::transfer(std::span<uint8_t> bytes, bool reading) {
  if (state_ != (reading ? kSending : kReceiving)) return false;
  state_ = kTransfer;
  return reading ? medium_.read(offset_, bytes) : medium_.write(offset_, bytes);
}

}  // namespace drydock::soc
