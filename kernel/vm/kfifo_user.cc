// Moving a kfifo's contents to and from user memory. After a fault, the fifo is as it was.
#include <algorithm>
#include <vector>

#include "linux/kfifo.h"
#include "linux/uaccess.h"

namespace drydock {

int __kfifo_put_user(__kfifo* fifo, const void* from, unsigned long bytes, unsigned* copied,
                     size_t header) {
  *copied = 0;
  const unsigned count = std::min<unsigned long>(bytes / fifo->esize, __kfifo_room(fifo, header));
  if (header && count < bytes) return 0;
  std::vector<u8> staged(count * fifo->esize);
  if (copy_from_user(staged.data(), from, staged.size())) return -EFAULT;
  *copied = __kfifo_put(fifo, staged.data(), count, header) * fifo->esize;
  return 0;
}

int __kfifo_take_user(__kfifo* fifo, void* to, unsigned long bytes, unsigned* copied,
                      size_t header) {
  *copied = 0;
  if (fifo->in == fifo->out) return 0;
  std::vector<u8> staged(std::min<unsigned long>(bytes, __kfifo_next_length(fifo, header)));
  const unsigned count = __kfifo_look(fifo, staged.data(), staged.size() / fifo->esize, header);
  if (copy_to_user(to, staged.data(), count * fifo->esize)) return -EFAULT;
  __kfifo_removed(fifo, count, header);
  *copied = count * fifo->esize;
  return 0;
}

}  // namespace drydock
