// The system calls on sockets.
#include "fs/calls/arguments.h"
#include "linux/poll.h"
#include "net/user/user_socket.h"

namespace drydock {
namespace {

enum : unsigned { kPeek = 0x2, kTruncated = 0x20, kUrgent = 0x1 };
enum { kSocketLevel = 1 };
enum {
  kReuseAddress = 2,
  kType,
  kError,
  kBroadcast = 6,
  kSendBuffer,
  kReceiveBuffer,
  kReceiveTimeout = 20,
  kSendTimeout
};

constexpr size_t kLongestName = 128, kLongestPart = 64 << 10;
constexpr int kBufferSize = 212'992;

struct OpenSocket {
  std::unique_ptr<UserSocket> socket;
  std::optional<SocketMessage> peeked;
  long receive_timeout = kForever, send_timeout = kForever;
  std::map<std::pair<int, int>, int> options;
};

OpenSocket& state_of(const file& opened) { return *static_cast<OpenSocket*>(opened.private_data); }

long timeout_of(const file& opened, long limit, unsigned flags = 0) {
  return opened.f_flags & O_NONBLOCK || flags & MSG_DONTWAIT ? 0 : limit;
}

// A place in a list of buffers.
class Cursor {
 public:
  explicit Cursor(std::vector<UserBuffer> buffers) : buffers_(std::move(buffers)) {
    for (const UserBuffer& each : buffers_) left += each.size;
  }

  bool copy(char* bytes, size_t size, bool to_user) {
    for (left -= size; size; next_ += !buffers_[next_].size) {
      UserBuffer& buffer = buffers_[next_];
      const size_t part = std::min(size, buffer.size);
      if (to_user ? copy_to_user(buffer.start, bytes, part)
                  : copy_from_user(bytes, buffer.start, part))
        return false;
      buffer = {buffer.start + part, buffer.size - part};
      bytes += part;
      size -= part;
    }
    return true;
  }

  size_t left = 0;

 private:
  std::vector<UserBuffer> buffers_;
  size_t next_ = 0;
};

long send_from(const file& opened, Cursor from, const SocketName& to, unsigned flags) {
  OpenSocket& state = state_of(opened);
  if (flags & kUrgent) return -EOPNOTSUPP;
  if (state.socket->type != SOCK_STREAM && from.left > kLongestPart) return -EMSGSIZE;
  long done = 0, sent = 0;
  std::string part;
  do {
    part.resize(std::min(from.left, kLongestPart));
    sent = from.copy(part.data(), part.size(), false)
               ? state.socket->send(part, to, timeout_of(opened, state.send_timeout, flags))
               : -EFAULT;
    done += std::max(sent, 0L);
  } while (from.left && sent == std::ssize(part));
  if (!done && sent == -EPIPE && !(flags & MSG_NOSIGNAL)) send_sig(SIGPIPE, cpu.current, 0);
  return done ? done : sent;
}

// Looks ahead at what has come: at the next datagram, or at up to `most` bytes of a stream.
void peek_more(OpenSocket& state, size_t most) {
  const size_t known = state.peeked ? state.peeked->bytes.size() : 0;
  const unsigned ready = state.socket->readiness();
  if ((state.peeked && state.socket->type != SOCK_STREAM) || known >= most ||
      (ready & (Socket::kReadable | Socket::kFailed)) != Socket::kReadable)
    return;
  SocketMessage more;
  if (state.socket->receive(more, most - known, 0)) return;
  if (state.peeked) more.bytes.insert(0, state.peeked->bytes);
  state.peeked = std::move(more);
}

// `flags` comes back as recvmsg() gives it.
long receive_into(const file& opened, Cursor into, SocketName& from, unsigned& flags) {
  OpenSocket& state = state_of(opened);
  const unsigned asked = std::exchange(flags, 0);
  const bool is_stream = state.socket->type == SOCK_STREAM;
  if (asked & kUrgent) return -EINVAL;
  for (long done = 0; into.left || !is_stream;) {
    SocketMessage message;
    if (state.peeked) peek_more(state, into.left);
    if (state.peeked) {
      message = std::move(*state.peeked);
      state.peeked.reset();
    } else if (const int error = state.socket->receive(
                   message, into.left, timeout_of(opened, state.receive_timeout, asked))) {
      return done ? done : error;
    }
    const size_t size = message.bytes.size(), part = std::min(size, into.left);
    if (!into.copy(message.bytes.data(), part, true)) return -EFAULT;
    from = message.from;
    done += static_cast<long>(part);
    if (!is_stream && part < size) flags = kTruncated;
    if (!(asked & kPeek)) message.bytes.erase(0, part);
    if (is_stream ? !message.bytes.empty() : asked & kPeek) state.peeked = std::move(message);
    if (!is_stream) return asked & kTruncated ? static_cast<long>(size) : done;
    if (!size || !into.left || (asked & (MSG_WAITALL | kPeek)) != MSG_WAITALL) return done;
  }
  return 0;
}

long control_socket(file* opened, unsigned command, unsigned long argument) {
  auto* pointer = reinterpret_cast<void*>(argument);
  if (command != FIONREAD) return control_interface(command, pointer);
  OpenSocket& state = state_of(*opened);
  peek_more(state, kBufferSize);
  write_user<int>(pointer, state.peeked ? static_cast<int>(state.peeked->bytes.size()) : 0);
  return 0;
}

const file_operations kSocketOps{
    .read =
        [](file* opened, char* buffer, size_t size, loff_t*) {
          SocketName from;
          unsigned flags = 0;
          return receive_into(*opened, Cursor({{buffer, size}}), from, flags);
        },
    .write =
        [](file* opened, const char* buffer, size_t size, loff_t*) {
          return send_from(*opened, Cursor({{const_cast<char*>(buffer), size}}), {}, 0);
        },
    .poll = [](file* opened, poll_table* table) -> __poll_t {
      OpenSocket& state = state_of(*opened);
      poll_wait(opened, &state.socket->waiters(), table);
      const __poll_t ready = state.socket->readiness() | (state.peeked ? EPOLLIN : 0);
      return ready | (ready & EPOLLIN ? EPOLLRDNORM : 0) | (ready & EPOLLOUT ? EPOLLWRNORM : 0);
    },
    .unlocked_ioctl = control_socket,
    .compat_ioctl = control_socket,
    .release = [](inode*, file* opened) { return delete &state_of(*opened), 0; }};

struct SocketFile : Descriptor {
  explicit SocketFile(CallArguments& arguments) : Descriptor(arguments) {
    if (opened->f_op != &kSocketOps) fail(ENOTSOCK);
  }
  OpenSocket& state() const { return state_of(*opened); }
  UserSocket& socket() const { return *state().socket; }
};

std::string read_bytes(const void* from, size_t size) {
  if (size > kLongestName) fail(EINVAL);
  std::string bytes(from ? size : 0, '\0');
  read_user(bytes.data(), from, bytes.size());
  return bytes;
}

int write_bytes(const std::string& bytes, void* to, int* size) {
  if (!to) return 0;
  const int room = read_user<int>(size);
  if (room < 0) fail(EINVAL);
  write_user(to, bytes.data(), std::min<size_t>(bytes.size(), room));
  write_user(size, static_cast<int>(bytes.size()));
  return 0;
}

int install(std::unique_ptr<UserSocket> socket, int flags) {
  return static_cast<int>(checked(
      install_file(open_anonymous(S_IFSOCK | 0777, kSocketOps, new OpenSocket{std::move(socket)},
                                  O_RDWR | (flags & O_NONBLOCK)),
                   flags)));
}

int type_in(int type_and_flags) { return type_and_flags & ~(O_NONBLOCK | O_CLOEXEC); }

int socket_call(int family, int flags, int protocol) {
  std::unique_ptr<UserSocket> made;
  checked(family == kLocalFamily     ? make_local_socket(type_in(flags), made)
          : family == AF_PACKET      ? make_packet_socket(type_in(flags), protocol, made)
          : family == kNetlinkFamily ? make_netlink_socket(type_in(flags), protocol, made)
                                     : make_inet_socket(family, type_in(flags), protocol, made));
  return install(std::move(made), flags);
}

int socketpair_call(int family, int flags, int /*protocol*/, void* result) {
  std::unique_ptr<UserSocket> first, second;
  write_user(result, std::array{-1, -1});
  checked(family == kLocalFamily ? make_local_pair(type_in(flags), first, second) : -EOPNOTSUPP);
  write_user(result,
             std::array{install(std::move(first), flags), install(std::move(second), flags)});
  return 0;
}

int connect_call(const SocketFile& file, const void* name, unsigned size) {
  const int error = file.socket().connect(read_bytes(name, size),
                                          timeout_of(*file.opened, file.state().send_timeout));
  return error == -ERESTARTSYS ? -EINTR : error;  // It goes on, and cannot be begun again.
}

int accept_call(const SocketFile& file, void* name, int* size, int flags) {
  if (type_in(flags)) return -EINVAL;
  std::unique_ptr<UserSocket> accepted;
  checked(file.socket().accept(accepted, timeout_of(*file.opened, file.state().receive_timeout)));
  SocketName peer;
  accepted->name(true, peer);
  write_bytes(peer, name, size);
  return install(std::move(accepted), flags);
}

template <bool kOfPeer>
int name_call(const SocketFile& file, void* name, int* size) {
  SocketName found;
  checked(file.socket().name(kOfPeer, found));
  return write_bytes(found, name, size);
}

long sendto_call(const SocketFile& file, const char* buffer, size_t size, unsigned flags,
                 const void* to, unsigned to_size) {
  return send_from(*file.opened, Cursor({{const_cast<char*>(buffer), size}}),
                   read_bytes(to, to ? to_size : 0), flags);
}

long recvfrom_call(const SocketFile& file, char* buffer, size_t size, unsigned flags, void* name,
                   int* name_size) {
  SocketName from;
  const long count = checked(receive_into(*file.opened, Cursor({{buffer, size}}), from, flags));
  write_bytes(from, name, name_size);
  return count;
}

// The fields of a struct msghdr, with the addresses of those that are written back.
struct MessageHeader {
  explicit MessageHeader(UserFields fields)
      : name(fields.get_pointer()),
        name_size(static_cast<int*>(fields.skip(sizeof(int)))),
        vectors(fields.get_pointer()),
        buffers(read_buffers(vectors, fields.get_ulong())),
        control(fields.get_pointer()),
        control_size(fields.skip(long_size())),
        flags(fields.skip(sizeof(int))) {}

  void* name;
  int* name_size;
  void* vectors;
  std::vector<UserBuffer> buffers;
  void *control, *control_size, *flags;
};

long sendmsg_call(const SocketFile& file, const void* message, unsigned flags) {
  const MessageHeader header{UserFields(message)};
  if (UserFields(header.control_size).get_ulong()) return -EINVAL;
  return send_from(*file.opened, Cursor(header.buffers),
                   read_bytes(header.name, header.name ? read_user<int>(header.name_size) : 0),
                   flags);
}

long recvmsg_call(const SocketFile& file, void* message, unsigned flags) {
  const MessageHeader header{UserFields(message)};
  SocketName from;
  const long count = checked(receive_into(*file.opened, Cursor(header.buffers), from, flags));
  write_bytes(from, header.name, header.name_size);
  UserFields(header.control_size).put_long(0);
  write_user(header.flags, flags);
  return count;
}

int setsockopt_call(const SocketFile& file, int level, int option, const void* value,
                    unsigned size) {
  const std::string bytes = read_bytes(value, size);
  if (bytes.size() < sizeof(int)) return -EINVAL;
  if (level == kSocketLevel && (option == kReceiveTimeout || option == kSendTimeout)) {
    const Time span = UserFields(value).get_time(1us);
    (option == kSendTimeout ? file.state().send_timeout : file.state().receive_timeout) =
        span == Time{} ? kForever : (span + kJiffy - 1ns) / kJiffy;
    return 0;
  }
  // A port is free once its socket has closed, anything may be broadcast, and sizes are only
  // wishes.
  const bool needs_nothing =
      level == kSocketLevel &&
      (option == kReuseAddress || (option >= kBroadcast && option <= kReceiveBuffer));
  checked(needs_nothing ? 0 : file.socket().set_option(level, option, bytes));
  file.state().options[{level, option}] = value_in<int>(bytes);
  return 0;
}

int getsockopt_call(const SocketFile& file, int level, int option, void* value, int* size) {
  const auto give = [=](int number) { return write_bytes(bytes_of(number), value, size); };
  if (level == kSocketLevel && option == kType) return give(file.socket().type);
  if (level == kSocketLevel && option == kError) return give(file.socket().take_error());
  if (level == kSocketLevel && (option == kSendBuffer || option == kReceiveBuffer))
    return give(kBufferSize);
  const auto found = file.state().options.find({level, option});
  if (found != file.state().options.end()) return give(found->second != 0);
  return (level == kSocketLevel && option < kReceiveTimeout) ||
                 (level == IPPROTO_TCP && option == 1)
             ? give(0)
             : -ENOPROTOOPT;
}

std::vector<SystemCall> calls() {
  return {
      {"socket", 281, 198, socket_call},
      {"socketpair", 288, 199, socketpair_call},
      {"bind", 282, 200,
       +[](const SocketFile& file, const void* name, unsigned size) {
         return file.socket().bind(read_bytes(name, size));
       }},
      {"connect", 283, 203, connect_call},
      {"listen", 284, 201,
       +[](const SocketFile& file, int backlog) { return file.socket().listen(backlog); }},
      {"accept", 285, 202,
       +[](const SocketFile& file, void* name, int* size) {
         return accept_call(file, name, size, 0);
       }},
      {"accept4", 366, 242, accept_call},
      {"getsockname", 286, 204, name_call<false>},
      {"getpeername", 287, 205, name_call<true>},
      {"send", 289, kNoNumber,
       +[](const SocketFile& file, const char* buffer, size_t size, unsigned flags) {
         return sendto_call(file, buffer, size, flags, nullptr, 0);
       }},
      {"sendto", 290, 206, sendto_call},
      {"sendmsg", 296, 211, sendmsg_call},
      {"recv", 291, kNoNumber,
       +[](const SocketFile& file, char* buffer, size_t size, unsigned flags) {
         return recvfrom_call(file, buffer, size, flags, nullptr, nullptr);
       }},
      {"recvfrom", 292, 207, recvfrom_call},
      {"recvmsg", 297, 212, recvmsg_call},
      {"shutdown", 293, 210,
       +[](const SocketFile& file, int how) { return file.socket().shutdown(how); }},
      {"setsockopt", 294, 208, setsockopt_call},
      {"getsockopt", 295, 209, getsockopt_call},
  };
}

const SystemCalls kCalls(calls);

}  // namespace
}  // namespace drydock
