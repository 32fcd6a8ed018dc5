// What has been written and not yet acknowledged. It is a ring, since a bulk sender keeps it full,
// and a Stream would then move every byte once more.
#pragma once

#include "net/tcp/stream.h"

namespace drydock::tcp {

class SendBuffer {
 public:
  SendBuffer() = default;
  SendBuffer(const SendBuffer&) = delete;
  SendBuffer& operator=(const SendBuffer&) = delete;
  ~SendBuffer() { Stream::total_memory -= capacity_; }

  void start_at(Sequence first) { start_ = end_ = first; }
  Sequence start() const { return start_; }
  Sequence end() const { return end_; }
  size_t size() const { return end_ - start_; }

  void append(soc::Bytes bytes);
  // Of bytes that it holds. They stay valid until it next changes or is viewed.
  soc::Bytes view(Sequence from, size_t size);
  void consume(size_t count);
  // Gives the memory back if nothing is in it.
  void shrink();

 private:
  void resize(size_t capacity);
  size_t place_of(Sequence at) const { return (head_ + (at - start_)) & (capacity_ - 1); }

  std::vector<uint8_t> ring_;  // After the ring may come a copy of its start, for a view.
  size_t capacity_ = 0;        // A power of two.
  size_t head_ = 0;            // Where start_ is.
  Sequence start_;
  Sequence end_;
};

}  // namespace drydock::tcp
