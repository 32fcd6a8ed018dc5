// What happened in a run, and the bounded part of it that is kept.
#pragma once

#include <array>

#include <string>
#include <variant>
#include <vector>

#include "kernel/core/costs.h"
#include "soc/device.h"

namespace drydock {

struct Call;

// A task, an interrupt or a soft interrupt, or else a piece of hardware: one row of a timeline.
struct Track {
  std::string name;
  std::string_view kind;
  size_t number;
  Time busy{};  // Without what interrupted it.
  uint64_t turns = 0;
};

namespace recorded {

using Place = const std::string*;  // A driver's line, or null.

struct FirstBytes {
  std::array<uint8_t, 96> bytes;
  uint8_t size = 0;
};

struct Turn {
  Time since;
};
struct Called {
  const Call* call;
};
struct Access {
  const soc::Device* device;
  const soc::Register* target;
  uint32_t bits;
  bool is_write;
  Place place;
  uint64_t times = 1;  // A loop that polls is one event.
};
struct Dma {
  const char* what;
  uint32_t address;
  uint32_t size;
  Place place;
};
struct Frame {
  Time since;
  bool inbound;
  uint32_t length;
  std::string_view refusal;
  FirstBytes start;
};
struct Packet {
  const char* step;
  unsigned detail;
  uint32_t skb, head;
  uint32_t data, tail, end;  // From the head.
  uint32_t in_fragments;
  Place place;
  FirstBytes start;
};
struct Ring {
  static constexpr size_t kMostSlots = 1024;

  uint32_t start;
  uint32_t slots;
  std::array<uint64_t, kMostSlots / 64> owned;  // A bit for each slot that the device has.

  bool is_owned(size_t slot) const { return owned[slot / 64] >> slot % 64 & 1; }
  bool operator==(const Ring&) const = default;
};
struct Fault {
  uint32_t address;
  bool write;
  int process;
};
struct Found {
  size_t index;  // In findings().
};

}  // namespace recorded

struct RecordedEvent {
  using What = std::variant<recorded::Turn, recorded::Called, recorded::Access, recorded::Dma,
                            recorded::Frame, recorded::Packet, recorded::Ring, recorded::Fault,
                            recorded::Found>;
  uint64_t number;
  Time time;
  const Track* track;
  What what;
};

// Keeps the start of a run, its end, and the surroundings of the moments that it is told of.
class Selection {
 public:
  static constexpr uint64_t kFirst = 12'000;
  static constexpr uint64_t kLast = 4096;
  struct Quota {
    unsigned most;
    uint64_t before, after;
  };
  static constexpr Quota kFindings{20, 400, 80};
  static constexpr Quota kDrops{16, 200, 50};

  RecordedEvent& add(Time time, const Track& track) {
    RecordedEvent& event = count_ < keep_until_ ? kept_.emplace_back() : recent_[count_ % kLast];
    event.number = count_++;
    event.time = time;
    event.track = &track;
    return event;
  }
  // Null before the first.
  RecordedEvent* latest() {
    if (!count_) return nullptr;
    return kept_.back().number == count_ - 1 ? &kept_.back() : &recent_[(count_ - 1) % kLast];
  }
  void keep_around_now(uint64_t before, uint64_t after) {
    const uint64_t next = kept_.empty() ? 0 : kept_.back().number + 1;
    for (uint64_t i = std::max(next, count_ - std::min(before, count_)); i < count_; ++i)
      kept_.push_back(recent_[i % kLast]);
    keep_until_ = std::max(keep_until_, count_ + after);
  }

  uint64_t count() const { return count_; }
  const std::vector<RecordedEvent>& kept() const { return kept_; }

 private:
  std::vector<RecordedEvent> kept_;
  std::vector<RecordedEvent> recent_{kLast};
  uint64_t count_ = 0;
  uint64_t keep_until_ = kFirst;
};

}  // namespace drydock
