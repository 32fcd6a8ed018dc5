#include "soc/models/fec/counters.h"

#include <fmt/core.h>

#include <algorithm>

#include "soc/ethernet.h"

namespace drydock::soc::fec {
namespace {

constexpr std::array kRmonNames{"PACKETS",   "BC_PKT",    "MC_PKT",    "CRC_ALIGN",  "UNDERSIZE",
                                "OVERSIZE",  "FRAG",      "JAB",       "COL",        "P64",
                                "P65TO127",  "P128TO255", "P256TO511", "P512TO1023", "P1024TO2047",
                                "P_GTE2048", "OCTETS"};
enum Rmon : uint8_t {
  kPackets = 0,
  kBroadcast = 1,
  kMulticast = 2,
  kUndersize = 4,
  kOversize = 5,
  kExactly64 = 9,
  kLongest = 15,
  kOctets = 16,
};

constexpr std::array kIeeeTxNames{"DROP",  "FRAME_OK", "1COL",  "MCOL", "DEF",   "LCOL",
                                  "EXCOL", "MACERR",   "CSERR", "SQE",  "FDXFC", "OCTETS_OK"};
constexpr std::array kIeeeRxNames{"DROP",   "FRAME_OK", "CRC",      "ALIGN",
                                  "MACERR", "FDXFC",    "OCTETS_OK"};
constexpr uint32_t kOverflows = 0x2d8;
constexpr uint32_t kPausesReceived = 0x2dc;

void add(Register* counter, uint32_t amount = 1) { counter->set(counter->value() + amount); }

}  // namespace

Counters::Counters(Device& device) : device_(device) {
  const auto declare = [this](uint32_t offset, const char* prefix,
                              std::span<const char* const> names) {
    for (const char* name : names) {
      counters_.emplace_back(&device_, offset, fmt::format("{}_{}", prefix, name));
      offset += 4;
    }
  };
  counters_.emplace_back(&device_, 0x200, "RMON_T_DROP");
  declare(0x204, "RMON_T", kRmonNames);
  declare(0x248, "IEEE_T", kIeeeTxNames);
  declare(0x284, "RMON_R", kRmonNames);
  declare(0x2c8, "IEEE_R", kIeeeRxNames);
  sent_ = direction(0x204, 0x24c, 0x274);
  received_ = direction(0x284, 0x2cc, 0x2e0);
  mibc_.on_write([this](uint32_t) {
    if (!clear_) return;
    for (Register& counter : counters_) counter.reset();
  });
}

Counters::Direction Counters::direction(uint32_t rmon_packets, uint32_t frames_ok,
                                        uint32_t octets_ok) const {
  Direction found{{}, device_.register_at(frames_ok), device_.register_at(octets_ok)};
  for (uint32_t i = 0; i < found.rmon.size(); ++i) {
    found.rmon[i] = device_.register_at(rmon_packets + 4 * i);
  }
  return found;
}

void Counters::count_frame(const Direction& direction, Bytes frame, size_t longest) {
  const uint32_t size = frame.size() + kFcsSize;
  add(direction.rmon[kPackets]);
  add(direction.rmon[kOctets], size);
  if (frame.size() < kShortestFrame) return add(direction.rmon[kUndersize]);
  if (size > longest) return add(direction.rmon[kOversize]);

  if (frame[0] & 1) {
    const bool broadcast = std::ranges::count(frame.first(6), 0xff) == 6;
    add(direction.rmon[broadcast ? kBroadcast : kMulticast]);
  }
  const unsigned bucket = kExactly64 + (size == 64 ? 0 : std::bit_width(size) - 6);
  add(direction.rmon[std::min<unsigned>(bucket, kLongest)]);
  add(direction.frames_ok);
  add(direction.octets_ok, size);
}

void Counters::count_overflow() {
  if (!disabled_) add(device_.register_at(kOverflows));
}

void Counters::count_pause_received() {
  if (!disabled_) add(device_.register_at(kPausesReceived));
}

}  // namespace drydock::soc::fec
