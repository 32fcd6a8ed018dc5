#include "linux/kfifo.h"

#include <algorithm>
#include <array>
#include <span>

#include "soc/bytes.h"

namespace drydock {
namespace {

// `count` elements from `position` on, which are two pieces if they pass the end of the buffer.
std::array<std::span<u8>, 2> pieces(const __kfifo& fifo, unsigned position, unsigned count) {
  auto* data = static_cast<u8*>(fifo.data);
  const size_t start = position & fifo.mask;
  const size_t first = std::min<size_t>(count, fifo.mask + 1 - start);
  return {{{data + start * fifo.esize, first * fifo.esize}, {data, (count - first) * fifo.esize}}};
}

void write(const __kfifo& fifo, unsigned position, const void* from, unsigned count) {
  const auto* next = static_cast<const u8*>(from);
  for (const std::span<u8> piece : pieces(fifo, position, count)) {
    std::copy_n(std::exchange(next, next + piece.size()), piece.size(), piece.begin());
  }
}

void read(const __kfifo& fifo, unsigned position, void* to, unsigned count) {
  auto* next = static_cast<u8*>(to);
  for (const std::span<u8> piece : pieces(fifo, position, count)) next = soc::copy(piece, next);
}

// How many of `count` elements can go in. A record goes in whole or not at all.
unsigned writable(const __kfifo& fifo, unsigned long count, size_t header) {
  const unsigned room = __kfifo_room(&fifo, header);
  return header && count > room ? 0 : std::min<unsigned long>(count, room);
}

unsigned readable(const __kfifo& fifo, unsigned long count, size_t header) {
  return fifo.in == fifo.out
             ? 0
             : std::min<unsigned long>(count, __kfifo_next_length(&fifo, header) / fifo.esize);
}

}  // namespace

int __kfifo_init(__kfifo* fifo, void* buffer, unsigned bytes, size_t esize) {
  const unsigned count = rounddown_pow_of_two(bytes / esize);
  *fifo = {.mask = count - 1, .esize = static_cast<unsigned>(esize), .data = buffer};
  return count < 2 ? -EINVAL : 0;
}

int __kfifo_alloc(__kfifo* fifo, unsigned count, size_t esize, gfp_t gfp) {
  const unsigned long rounded = roundup_pow_of_two(count);
  void* buffer = rounded < 2 ? nullptr : kmalloc_array(rounded, esize, gfp);
  const int error = __kfifo_init(fifo, buffer, buffer ? rounded * esize : 0, esize);
  return error && rounded >= 2 ? -ENOMEM : error;
}

void __kfifo_free(__kfifo* fifo) { kfree(std::exchange(*fifo, {}).data); }

unsigned __kfifo_room(const __kfifo* fifo, size_t header) {
  const unsigned room = fifo->data ? fifo->mask + 1 - (fifo->in - fifo->out) : 0;
  if (!header) return room;
  return room > header ? std::min<unsigned>(room - header, BIT(8 * header) - 1) : 0;
}

unsigned __kfifo_next_length(const __kfifo* fifo, size_t header) {
  unsigned length = 0;
  if (header) read(*fifo, fifo->out, &length, header);
  return header ? length : (fifo->in - fifo->out) * fifo->esize;
}

void __kfifo_added(__kfifo* fifo, unsigned count, size_t header) {
  if (header) write(*fifo, fifo->in, &count, header);
  fifo->in += header + count;
}

void __kfifo_removed(__kfifo* fifo, unsigned count, size_t header) {
  fifo->out += header ? header + __kfifo_next_length(fifo, header) : count;
}

unsigned __kfifo_put(__kfifo* fifo, const void* from, unsigned count, size_t header) {
  count = writable(*fifo, count, header);
  if (!count) return 0;
  write(*fifo, fifo->in + header, from, count);
  __kfifo_added(fifo, count, header);
  return count;
}

unsigned __kfifo_look(const __kfifo* fifo, void* to, unsigned count, size_t header) {
  count = readable(*fifo, count, header);
  if (count) read(*fifo, fifo->out + header, to, count);
  return count;
}

unsigned __kfifo_take(__kfifo* fifo, void* to, unsigned count, size_t header) {
  count = __kfifo_look(fifo, to, count, header);
  if (fifo->in != fifo->out) __kfifo_removed(fifo, count, header);
  return count;
}

unsigned __kfifo_list(const __kfifo* fifo, bool free_part, scatterlist* list, int entries,
                      unsigned bytes, size_t header) {
  const unsigned count = (free_part ? writable : readable)(*fifo, bytes / fifo->esize, header);
  int used = 0;
  for (const std::span<u8> piece :
       pieces(*fifo, (free_part ? fifo->in : fifo->out) + header, count)) {
    if (!piece.empty() && used < entries) sg_set_buf(&list[used++], piece.data(), piece.size());
  }
  return used;
}

}  // namespace drydock
