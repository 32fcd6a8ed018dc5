// Accounts for every frame of a capture.
//
// The hardware says which frames it refused, and the stack how those that reached it ended. In
// between is a driver that tells us nothing and may copy, reorder or drop. So a frame that the
// hardware took is recognised by the start of its payload when the driver hands it over.
//
// Frames go by their numbers. A fate is text that lives as long as the program does.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "net/core/core.h"
#include "soc/bytes.h"

namespace drydock {

class Ledger : public FrameObserver {
 public:
  // This frame is played in pieces. Its fate is the first of theirs that is not delivery.
  void split(uint64_t number, size_t pieces) { splits_[number] = {pieces}; }
  // A frame or piece has ended before any driver could see it.
  void lost(uint64_t number, std::string_view fate);
  // The hardware has taken one. Number 0 is a frame of the far end's own.
  void taken(uint64_t number, soc::Bytes frame);

  u32 received(const sk_buff& skb) override;
  void ended(u32 id, skb_drop_reason reason) override;

  bool is_driver_done() const { return with_driver_ == 0; }
  bool is_settled() const { return with_driver_ == 0 && with_stack_ == 0; }
  // How many frames ended in each way, with those that are still on theirs counted as lost.
  std::map<std::string, uint64_t> close();

  std::function<void(uint64_t number, std::string_view fate)> on_fate;

 private:
  // More than any receive ring holds.
  static constexpr size_t kWindow = 4096;
  struct Entry {
    uint64_t fingerprint;
    uint64_t number;
    bool waiting;
  };
  struct Split {
    size_t left;
    std::string_view fate;
  };
  void give_up_on(Entry& entry);

  std::vector<Entry> window_{kWindow};
  uint64_t next_ = 0;      // Where the next frame that is taken goes.
  uint64_t expected_ = 0;  // The one after that last handed over.
  uint64_t latest_number_ = 0;
  uint64_t with_driver_ = 0;
  uint64_t with_stack_ = 0;
  uint64_t delivered_ = 0;
  std::map<uint64_t, Split> splits_;
  std::map<std::string_view, uint64_t> fates_;
};

}  // namespace drydock
