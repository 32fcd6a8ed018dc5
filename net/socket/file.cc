#include "net/socket/file.h"

#include "fs/vfs.h"
#include "linux/poll.h"

namespace drydock {
namespace {

// Room for any datagram. A stream takes more in several calls.
constexpr size_t kLongestTransfer = 64 << 10;

Socket& socket_of(const file* opened) { return *static_cast<Socket*>(opened->private_data); }
long timeout_of(const file* opened) { return opened->f_flags & O_NONBLOCK ? 0 : kForever; }

ssize_t read_socket(file* opened, char __user* buffer, size_t size, loff_t* /*pos*/) {
  size = std::min(size, kLongestTransfer);
  const auto bytes = std::make_unique_for_overwrite<u8[]>(size);
  const long count = socket_of(opened).receive({bytes.get(), size}, nullptr, timeout_of(opened));
  return count > 0 && copy_to_user(buffer, bytes.get(), count) ? -EFAULT : count;
}

ssize_t write_socket(file* opened, const char __user* buffer, size_t size, loff_t* /*pos*/) {
  size = std::min(size, kLongestTransfer);
  const auto bytes = std::make_unique_for_overwrite<u8[]>(size);
  if (size && copy_from_user(bytes.get(), buffer, size)) return -EFAULT;
  return socket_of(opened).send({bytes.get(), size}, nullptr, timeout_of(opened));
}

__poll_t poll_socket(file* opened, poll_table* table) {
  poll_wait(opened, &socket_of(opened).waiters, table);
  return socket_of(opened).readiness();
}

int release_socket(inode* /*node*/, file* opened) {
  delete &socket_of(opened);
  return 0;
}

const file_operations kOps{
    .read = read_socket, .write = write_socket, .poll = poll_socket, .release = release_socket};

}  // namespace

int install_socket(std::unique_ptr<Socket> socket, int flags) {
  file* opened = open_anonymous(S_IFSOCK | 0777, kOps, socket.get(), O_RDWR | flags);
  if (IS_ERR_OR_NULL(opened)) return -ENOMEM;
  std::ignore = socket.release();
  return install_file(opened);
}

}  // namespace drydock
