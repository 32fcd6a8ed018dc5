// Pipes, and FIFOs, which are pipes with a name.
#include <deque>
#include <memory>

#include "fs/syscalls.h"
#include "kernel/sched/scheduler.h"
#include "linux/poll.h"
#include "linux/sched/signal.h"

namespace drydock {

struct pipe_inode_info {
  // At most a page, from one write or from several short ones.
  struct Piece {
    std::unique_ptr<char[]> bytes = std::make_unique_for_overwrite<char[]>(PAGE_SIZE);
    size_t start = 0;
    size_t end = 0;
  };

  static constexpr size_t kCapacity = 16 * PAGE_SIZE;

  std::deque<Piece> pieces;
  size_t size = 0;
  unsigned readers = 0, writers = 0;
  unsigned openings = 0;
  wait_queue_head_t changed = __WAIT_QUEUE_HEAD_INITIALIZER(changed);

  size_t room() const { return kCapacity - size; }

  void add(Piece piece) {
    size += piece.end;
    if (pieces.empty() || pieces.back().end + piece.end > PAGE_SIZE)
      return pieces.push_back(std::move(piece));
    std::memcpy(&pieces.back().bytes[pieces.back().end], piece.bytes.get(), piece.end);
    pieces.back().end += piece.end;
  }
};

namespace {

using Pipe = pipe_inode_info;
using Piece = Pipe::Piece;

Pipe& pipe_of(const file* end) { return *static_cast<Pipe*>(end->private_data); }

ssize_t read_pipe(kiocb* request, iov_iter* to) {
  Pipe& pipe = pipe_of(request->ki_filp);
  if (!to->count) return 0;
  if (const int error = wait_for_file(*request->ki_filp, pipe.changed,
                                      [&] { return !pipe.pieces.empty() || !pipe.writers; }))
    return error;
  if (pipe.pieces.empty()) return 0;
  size_t done = 0;
  while (to->count && !pipe.pieces.empty()) {
    // Copying can sleep, so the piece leaves the pipe first.
    Piece piece = std::move(pipe.pieces.front());
    pipe.pieces.pop_front();
    const size_t copied = copy_to_iter(&piece.bytes[piece.start], piece.end - piece.start, to);
    done += copied;
    pipe.size -= copied;
    if ((piece.start += copied) == piece.end) continue;
    pipe.pieces.push_front(std::move(piece));
    break;
  }
  wake_up_all(&pipe.changed);
  return done ? static_cast<ssize_t>(done) : -EFAULT;
}

// Each page goes in whole, so that short writes are never mixed.
ssize_t write_pipe(kiocb* request, iov_iter* from) {
  Pipe& pipe = pipe_of(request->ki_filp);
  ssize_t done = 0;
  int error = 0;
  while (from->count && !error) {
    Piece piece{.end = std::min(from->count, PAGE_SIZE)};
    error = copy_from_iter(piece.bytes.get(), piece.end, from) != piece.end
                ? -EFAULT
                : wait_for_file(*request->ki_filp, pipe.changed,
                                [&] { return pipe.room() >= piece.end || !pipe.readers; });
    if (!pipe.readers) {
      send_sig(SIGPIPE, cpu.current, 0);
      error = -EPIPE;
    }
    if (error) break;
    done += static_cast<ssize_t>(piece.end);
    pipe.add(std::move(piece));
    wake_up_all(&pipe.changed);
  }
  return done ? done : error;
}

__poll_t poll_pipe(file* end, poll_table* table) {
  Pipe& pipe = pipe_of(end);
  poll_wait(end, &pipe.changed, table);
  __poll_t ready = 0;
  // A FIFO that no writer has opened yet has not hung up.
  if (end->f_mode & FMODE_READ)
    ready |= (pipe.pieces.empty() ? 0 : EPOLLIN | EPOLLRDNORM) |
             (pipe.writers || pipe.openings < 2 ? 0 : EPOLLHUP);
  if (end->f_mode & FMODE_WRITE)
    ready |=
        (pipe.room() >= PAGE_SIZE ? EPOLLOUT | EPOLLWRNORM : 0) | (pipe.readers ? 0 : EPOLLERR);
  return ready;
}

long control_pipe(file* end, unsigned command, unsigned long argument) {
  const int size = static_cast<int>(pipe_of(end).size);
  if (command != FIONREAD) return -ENOTTY;
  return copy_to_user(reinterpret_cast<void*>(argument), &size, sizeof size) ? -EFAULT : 0;
}

int release_end(inode* node, file* end) {
  Pipe& pipe = pipe_of(end);
  pipe.readers -= (end->f_mode & FMODE_READ) != 0;
  pipe.writers -= (end->f_mode & FMODE_WRITE) != 0;
  wake_up_all(&pipe.changed);
  if (pipe.readers || pipe.writers) return 0;
  node->i_pipe = nullptr;
  delete &pipe;
  return 0;
}

// Waits for the other end, unless told not to.
int open_fifo(inode* node, file* end) {
  Pipe& pipe = *(node->i_pipe ? node->i_pipe : node->i_pipe = new Pipe);
  stream_open(node, end);
  end->private_data = &pipe;
  pipe.readers += (end->f_mode & FMODE_READ) != 0;
  pipe.writers += (end->f_mode & FMODE_WRITE) != 0;
  const unsigned own = ++pipe.openings;
  wake_up_all(&pipe.changed);
  int error = wait_for_file(*end, pipe.changed,
                            [&] { return (pipe.readers && pipe.writers) || pipe.openings != own; });
  if (error == -EAGAIN) error = end->f_mode & FMODE_READ ? 0 : -ENXIO;
  if (error) release_end(node, end);
  return error;
}

}  // namespace

const file_operations kFifoOps{.read_iter = read_pipe,
                               .write_iter = write_pipe,
                               .poll = poll_pipe,
                               .unlocked_ioctl = control_pipe,
                               .compat_ioctl = control_pipe,
                               .open = open_fifo,
                               .release = release_end};

int sys_pipe(int& read_end, int& write_end, int flags) {
  auto* pipe = new Pipe{.readers = 1, .writers = 1, .openings = 2};
  read_end = install_file(open_anonymous(S_IFIFO | 0600, kFifoOps, pipe, O_RDONLY | flags), flags);
  write_end = install_file(open_anonymous(S_IFIFO | 0600, kFifoOps, pipe, O_WRONLY | flags), flags);
  if (write_end >= 0) return 0;
  sys_close(read_end);
  return write_end;
}

}  // namespace drydock
