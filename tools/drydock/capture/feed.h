// The frames to play, in order: read, adapted, filtered and repeated, with a bounded look ahead.
#pragma once

#include <deque>

#include "tools/drydock/capture/adapter.h"
#include "tools/drydock/capture/filter.h"
#include "tools/drydock/capture/reader.h"

namespace drydock {

struct FeedOptions {
  fs::path path;
  std::string filter;
  uint64_t loops = 1;
  bool verbatim = false;
};

struct InputFrame : Adapted {
  soc::Time time{};
  uint64_t number = 0;  // From 1, as Wireshark counts. The pieces of a frame share it.
  size_t piece = 0;
};

class Feed {
 public:
  // Throws an InputError for a bad filter, or a file with nothing that could be played.
  explicit Feed(const FeedOptions& options);

  // The bytes stay valid until the next call of any of these three. False at the end.
  bool next(InputFrame& frame);
  // Shows each frame once, before next() gives it. False at the end, or when a few megabytes are
  // being held.
  bool peek(InputFrame& frame);
  // Shows the frame that many after the next, for an index that counts up from 0. False likewise.
  bool look_at(size_t index, InputFrame& frame);
  void restart_peeking() { peeked_ = 0; }

  uint64_t frames_read() const { return frames_read_; }
  const Adapter::Counts& adaptations() const { return adapter_.counts(); }
  // What is wrong with the file, or "". Final once next() has given false.
  std::string damage() const;

 private:
  struct Held {
    InputFrame frame;
    Frame bytes;
  };
  // Fills in the caller's own, since copying what has just been stored stalls the host's CPU.
  bool read(InputFrame& into);
  bool read_captured(CapturedFrame& frame);
  void start_next_loop();
  bool hold_another();

  FeedOptions options_;
  std::optional<CaptureReader> reader_;
  std::string damage_;
  Adapter adapter_;
  std::optional<Filter> filter_;
  uint64_t frames_read_ = 0;
  size_t piece_ = 0;
  size_t pieces_ = 1;
  InputFrame super_frame_;
  std::deque<Held> held_;
  size_t held_bytes_ = 0;
  size_t peeked_ = 0;
  Frame given_;
  LinkType last_link_ = LinkType::kEthernet;
  bool has_usable_link_ = false;
};

}  // namespace drydock
