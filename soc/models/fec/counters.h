// The MIB block: RMON and IEEE 802.3 statistics counters.
#pragma once

#include <deque>

#include "soc/bytes.h"
#include "soc/device.h"

namespace drydock::soc::fec {

class Counters {
 public:
  explicit Counters(Device& device);

  // `frame` lacks its FCS; `longest` is RCR.MAX_FL.
  void count_sent(Bytes frame, size_t longest) {
    if (!disabled_) count_frame(sent_, frame, longest);
  }
  void count_received(Bytes frame, size_t longest) {
    if (!disabled_) count_frame(received_, frame, longest);
  }
  void count_overflow();
  void count_pause_received();

 private:
  // The counters that both directions have, which lie in the same order in each.
  struct Direction {
    std::array<Register*, 17> rmon;
    Register* frames_ok;
    Register* octets_ok;
  };
  Direction direction(uint32_t rmon_packets, uint32_t frames_ok, uint32_t octets_ok) const;
  static void count_frame(const Direction& direction, Bytes frame, size_t longest);

  Device& device_;
  Register mibc_{&device_, 0x064, "MIBC", 0xc000'0000};
  Field<29> clear_{mibc_, "MIB_CLEAR"};
  Field<30> idle_{mibc_, "MIB_IDLE", Access::kReadOnly};
  Field<31> disabled_{mibc_, "MIB_DIS"};
  std::deque<Register> counters_;
  Direction sent_{};
  Direction received_{};
};

}  // namespace drydock::soc::fec
