#include "net/tcp/send_buffer.h"

#include <algorithm>

namespace drydock::tcp {

void SendBuffer::append(soc::Bytes bytes) {
  if (bytes.empty()) return;
  if (size() + bytes.size() > capacity_) resize(std::bit_ceil(size() + bytes.size()));
  const size_t place = place_of(end_);
  const size_t before_wrap = std::min(bytes.size(), capacity_ - place);
  soc::copy(bytes.first(before_wrap), &ring_[place]);
  soc::copy(bytes.subspan(before_wrap), ring_.data());
  end_ += bytes.size();
}

soc::Bytes SendBuffer::view(Sequence from, size_t size) {
  if (!size) return {};
  const size_t place = place_of(from);
  if (place + size > capacity_) {
    ring_.reserve(place + size);
    ring_.resize(std::max(ring_.size(), place + size));
    soc::copy({ring_.data(), place + size - capacity_}, &ring_[capacity_]);
  }
  return {&ring_[place], size};
}

void SendBuffer::consume(size_t count) {
  head_ = count == size() ? 0 : place_of(start_ + count);
  start_ += count;
  if (Stream::total_memory > Stream::kMostSpareMemory) shrink();
}

void SendBuffer::shrink() {
  if (!size()) resize(0);
}

void SendBuffer::resize(size_t capacity) {
  std::vector<uint8_t> larger(capacity);
  soc::copy(view(start_, size()), larger.data());
  ring_ = std::move(larger);
  Stream::total_memory += capacity - std::exchange(capacity_, capacity);
  head_ = 0;
}

}  // namespace drydock::tcp
