// Accounts for every frame of a capture.
//
// The hardware says which frames it refused, and the stack how those that reached it ended. In
// between is a driver that tells us nothing and may copy, reorder or drop. So a frame that the
// hardware took is recognised by the start of its payload when the driver hands it over.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "net/core/core.h"
#include "soc/bytes.h"

namespace drydock {

class Ledger : public FrameObserver {
 public:
  // A frame of the capture has ended before any driver could see it.
  void lost(std::string_view fate);
  // The hardware has taken a frame. One that is not `counted` is the far end's own.
  void taken(soc::Bytes frame, bool counted);

  u32 received(const sk_buff& skb) override;
  void ended(u32 id, skb_drop_reason reason) override;

  bool is_settled() const { return with_driver_ == 0 && with_stack_ == 0; }
  // How many frames ended in each way, with those that are still on theirs counted as lost.
  std::map<std::string, uint64_t> fates() const;

 private:
  // More than any receive ring holds.
  static constexpr size_t kWindow = 4096;
  struct Entry {
    uint64_t fingerprint;
    bool waiting;
    bool counted;
  };

  std::vector<Entry> window_{kWindow};
  uint64_t next_ = 0;      // Where the next frame that is taken goes.
  uint64_t expected_ = 0;  // The one after that last handed over.
  uint64_t with_driver_ = 0;
  uint64_t with_stack_ = 0;
  std::map<std::string, uint64_t, std::less<>> lost_;
  std::array<uint64_t, SKB_DROP_REASON_MAX> ended_{};
};

}  // namespace drydock
