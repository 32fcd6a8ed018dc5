#include "tools/drydock/run/host_terminal.h"

#include <poll.h>
#include <unistd.h>

#include "kernel/core/cpu.h"
#include "kernel/process/process.h"

namespace drydock {
namespace {

constexpr auto kLookEvery = 10ms;

}  // namespace

HostTerminal::HostTerminal() : next_look_(*cpu.clock, [this] { take_keys(); }) {}

void HostTerminal::listen() {
  if (found_) return;
  tcgetattr(STDIN_FILENO, &found_.emplace());
  termios raw = *found_;
  cfmakeraw(&raw);
  raw.c_oflag = found_->c_oflag;
  tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  next_look_.arm_in(kLookEvery);
}

void HostTerminal::release() {
  if (found_) tcsetattr(STDIN_FILENO, TCSANOW, &*found_);
  found_.reset();
  next_look_.cancel();
}

winsize HostTerminal::size() {
  winsize result{};
  ioctl(STDOUT_FILENO, TIOCGWINSZ, &result);
  return result;
}

void HostTerminal::take_keys() {
  pollfd input{STDIN_FILENO, POLLIN};
  if (::poll(&input, 1, cpu.current == &init_task ? kLookEvery.count() : 0) > 0) {
    std::array<char, 256> keys{};
    const ssize_t count = ::read(STDIN_FILENO, keys.data(), keys.size());
    for (ssize_t i = 0; i < count; ++i) type(keys[i]);
    if (count <= 0) {
      for (signal_struct* process : all_processes()) post_signal(*process, {SIGHUP});
    }
  }
  next_look_.arm_in(kLookEvery);
}

}  // namespace drydock
