#include "linux/poll.h"
#include "net/socket/file.h"
#include "net/socket/tcp.h"
#include "net/socket/udp.h"
#include "tools/drydock/shell/network/arguments.h"

namespace drydock::shell {
namespace {

constexpr size_t kLongestDatagram = 1024;  // As busybox cuts its input.

u16 parse_port(const std::string& text) { return Cursor({text}).number(U16_MAX); }

std::unique_ptr<Socket> call(const Options& options, long timeout) {
  if (options.operands.size() != 2) throw UsageError();
  std::unique_ptr<Socket> socket = std::make_unique<TcpSocket>();
  if (options.has('u')) socket = std::make_unique<UdpSocket>();
  if (options.has('p')) check(socket->bind({{}, parse_port(options.text('p'))}), "bind");
  const int error =
      socket->connect({parse_host(options.operands[0]), parse_port(options.operands[1])}, timeout);
  check(error == -EINPROGRESS ? -ETIMEDOUT : error,
        fmt::format("can't connect to remote host ({})", options.operands[0]));
  return socket;
}

std::unique_ptr<Socket> answer(const Options& options, long timeout) {
  if (options.operands.size() + options.has('p') != 1) throw UsageError();
  const Endpoint local{{}, parse_port(options.has('p') ? options.text('p') : options.operands[0])};
  if (options.has('u')) {
    auto socket = std::make_unique<UdpSocket>();
    check(socket->bind(local), "bind");
    std::vector<u8> first(kBlock);
    Endpoint caller;
    const long size = check(socket->receive(first, &caller, timeout), "receive");
    check(socket->connect(caller), "connect");
    print({reinterpret_cast<const char*>(first.data()), static_cast<size_t>(size)});
    return socket;
  }
  TcpSocket listener;
  check(listener.bind(local), "bind");
  check(listener.listen(1), "listen");
  std::unique_ptr<TcpSocket> socket;
  const int error = listener.accept(socket, timeout);
  check(error == -EAGAIN ? -ETIMEDOUT : error, "accept");
  return socket;
}

// Never sleeps on the socket in one direction, which an echoing peer would turn into a deadlock.
void relay(std::unique_ptr<Socket> owned, std::optional<Time> patience) {
  Socket& socket = *owned;
  auto* stream = dynamic_cast<TcpSocket*>(&socket);
  const int fd = check(install_socket(std::move(owned), O_NONBLOCK), "socket");
  std::string block;
  std::string_view unsent;
  for (bool has_input = true, has_output = true; has_output || !unsent.empty();) {
    std::vector<PollRequest> files{
        {fd, (has_output ? EPOLLIN : 0) | (unsent.empty() ? 0 : EPOLLOUT)}};
    if (has_input && unsent.empty()) files.push_back({0, EPOLLIN});
    if (!check(sys_poll(files, patience), "poll")) return;
    if (files.size() > 1 && files[1].ready) {
      unsent = block = read_some(0, stream ? kBlock : kLongestDatagram);
      has_input = !unsent.empty();
      if (!has_input && stream) stream->finish();
    }
    if (!unsent.empty()) {
      const long sent =
          socket.send({reinterpret_cast<const u8*>(unsent.data()), unsent.size()}, nullptr, 0);
      if (sent != -EAGAIN) unsent.remove_prefix(check(sent, "write"));
    }
    if (has_output && files[0].ready & ~EPOLLOUT) has_output = copy_some(fd, 1) || !stream;
    // The peer's half-close does not cut short input that is ready to go.
    std::array<PollRequest, 1> input{{{0, EPOLLIN}}};
    if (!has_output && has_input && unsent.empty() && sys_poll(input, 0ns) > 0)
      unsent = block = read_some(0);
  }
}

int nc(const Words& words) {
  const Options options(words, "lunp:w:", 0, 2);
  const long seconds = std::min<uint64_t>(options.number('w', 0), INT32_MAX);
  relay((options.has('l') ? answer : call)(options, seconds ? seconds * HZ : kForever),
        seconds ? std::optional<Time>(seconds * 1s) : std::nullopt);
  return 0;
}

const Program kNc("nc", "[-u] [-w SECONDS] HOST PORT | [-u] [-w SECONDS] -l -p PORT", nc);

}  // namespace
}  // namespace drydock::shell
