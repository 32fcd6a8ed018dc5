#include <deque>
#include <memory>

#include "fs/syscalls.h"
#include "kernel/sched/scheduler.h"
#include "linux/poll.h"
#include "linux/sched/signal.h"

namespace drydock {
namespace {

constexpr size_t kCapacity = 16 * PAGE_SIZE;

// At most a page, from one write or from several short ones.
struct Piece {
  std::unique_ptr<char[]> bytes = std::make_unique_for_overwrite<char[]>(PAGE_SIZE);
  size_t start = 0;
  size_t end = 0;
};

struct Pipe {
  std::deque<Piece> pieces;
  size_t size = 0;
  bool has_reader = true;
  bool has_writer = true;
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

Pipe& pipe_of(const file* end) { return *static_cast<Pipe*>(end->private_data); }

template <class Condition>
int wait_for(const file* end, Condition ready) {
  if (!ready() && end->f_flags & O_NONBLOCK) return -EAGAIN;
  return wait_interruptibly(pipe_of(end).changed, ready);
}

ssize_t read_pipe(kiocb* request, iov_iter* to) {
  Pipe& pipe = pipe_of(request->ki_filp);
  if (!to->count) return 0;
  if (const int error =
          wait_for(request->ki_filp, [&] { return !pipe.pieces.empty() || !pipe.has_writer; }))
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
                : wait_for(request->ki_filp,
                           [&] { return pipe.room() >= piece.end || !pipe.has_reader; });
    if (!pipe.has_reader) {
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
  if (end->f_mode & FMODE_READ)
    return (pipe.pieces.empty() ? 0 : EPOLLIN | EPOLLRDNORM) | (pipe.has_writer ? 0 : EPOLLHUP);
  return (pipe.room() >= PAGE_SIZE ? EPOLLOUT | EPOLLWRNORM : 0) | (pipe.has_reader ? 0 : EPOLLERR);
}

int release_end(inode* /*node*/, file* end) {
  Pipe& pipe = pipe_of(end);
  (end->f_mode & FMODE_READ ? pipe.has_reader : pipe.has_writer) = false;
  wake_up_all(&pipe.changed);
  if (!pipe.has_reader && !pipe.has_writer) delete &pipe;
  return 0;
}

const file_operations kPipeOps{
    .read_iter = read_pipe, .write_iter = write_pipe, .poll = poll_pipe, .release = release_end};

}  // namespace

int sys_pipe(int& read_end, int& write_end) {
  auto* pipe = new Pipe;
  read_end = install_file(open_anonymous(S_IFIFO | 0600, kPipeOps, pipe, O_RDONLY));
  write_end = install_file(open_anonymous(S_IFIFO | 0600, kPipeOps, pipe, O_WRONLY));
  if (write_end >= 0) return 0;
  sys_close(read_end);
  return write_end;
}

}  // namespace drydock
