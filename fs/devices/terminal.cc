#include "fs/devices/terminal.h"

#include <termios.h>

#include <algorithm>
#include <deque>

#include "fs/vfs.h"
#include "kernel/process/process.h"
#include "kernel/sched/scheduler.h"
#include "linux/device.h"
#include "linux/poll.h"

namespace drydock {
namespace {

constexpr unsigned kMajor = 5;
constexpr size_t kMostInput = 4096;

// The kernel's struct termios, which is shorter than the C library's.
struct Settings {
  u32 input = ICRNL | IXON;
  u32 output = OPOST | ONLCR;
  u32 control = B115200 | CS8 | CREAD;
  u32 local = ISIG | ICANON | ECHO | ECHOE | ECHOK | ECHOCTL | ECHOKE | IEXTEN;
  u8 discipline = 0;
  std::array<char, 19> keys{'\3',  '\34', '\177', '\25', '\4',  0,     1,     0,
                            '\21', '\23', '\32',  0,     '\22', '\17', '\27', '\26'};
};

TerminalLine* line;
Settings settings;
pid_t foreground;
std::string editing;
// What can be read: whole lines, in which an empty one is an end of file, or else single keys.
std::deque<std::string> ready;
DECLARE_WAIT_QUEUE_HEAD(typed);

bool is_key(char key, int role) { return key && key == settings.keys[role]; }

bool shows_as_two(char key) {
  return settings.local & ECHOCTL && std::iscntrl(static_cast<u8>(key)) && key != '\n' &&
         key != '\t';
}

void echo(char key) {
  if (settings.local & ECHO)
    line->write(shows_as_two(key) ? std::string{'^', static_cast<char>(key ^ 0x40)}
                                  : std::string{key});
}

void erase_from(size_t length) {
  for (; editing.size() > length; editing.pop_back()) {
    if (settings.local & ECHO) line->write(shows_as_two(editing.back()) ? "\b\b  \b\b" : "\b \b");
  }
}

void discard_input() {
  editing.clear();
  ready.clear();
}

void finish_line() {
  ready.push_back(std::exchange(editing, {}));
  wake_up_all(&typed);
}

void edit(char key) {
  if (is_key(key, VERASE)) return erase_from(editing.size() - !editing.empty());
  if (is_key(key, VKILL)) return erase_from(0);
  if (is_key(key, VWERASE))
    return erase_from(editing.rfind(' ', editing.find_last_not_of(' ')) + 1);
  if (is_key(key, VEOF)) return finish_line();
  if (editing.size() >= kMostInput && key != '\n') return;
  editing += key;
  echo(key);
  if (key == '\n') finish_line();
}

// A job in the background is stopped before it can take the keys.
int check_foreground() {
  const signal_struct& process = *cpu.current->signal;
  if (process.group == foreground) return 0;
  if (!cpu.current->user || cpu.current->blocked_signals & signal_bit(SIGTTIN) ||
      process.actions[SIGTTIN].handler == SignalAction::kIgnore)
    return -EIO;
  signal_group(process.group, {SIGTTIN});
  return -ERESTARTSYS;
}

ssize_t read_terminal(kiocb* request, iov_iter* to) {
  if (const int error = check_foreground()) return error;
  line->listen();
  const bool by_line = settings.local & ICANON;
  const auto has_input = [] { return !ready.empty(); };
  const int error =
      by_line || settings.keys[VMIN]
          ? wait_for_file(*request->ki_filp, typed, has_input)
          : wait_interruptibly(typed, has_input, static_cast<u8>(settings.keys[VTIME]) * 100ms);
  if (error) return error == -ETIMEDOUT ? 0 : error;
  std::string taken;
  while (!ready.empty() && taken.size() < to->count) {
    const size_t part = to->count - taken.size();
    taken += ready.front().substr(0, part);
    if (ready.front().erase(0, part).empty()) ready.pop_front();
    if (by_line) break;
  }
  return copy_to_iter(taken.data(), taken.size(), to) == taken.size() ? std::ssize(taken) : -EFAULT;
}

ssize_t write_terminal(kiocb* /*request*/, iov_iter* from) {
  std::string bytes(std::min<size_t>(from->count, 1 << 20), '\0');
  if (copy_from_iter(bytes.data(), bytes.size(), from) != bytes.size()) return -EFAULT;
  return line->write(bytes) ? std::ssize(bytes) : -EIO;
}

__poll_t poll_terminal(file* opened, poll_table* table) {
  line->listen();
  poll_wait(opened, &typed, table);
  return EPOLLOUT | EPOLLWRNORM | (ready.empty() ? 0 : EPOLLIN | EPOLLRDNORM);
}

int change_settings(const void* from, bool discards) {
  Settings wanted;
  if (copy_from_user(&wanted, from, sizeof wanted)) return -EFAULT;
  line->listen();
  settings = wanted;
  if (discards) discard_input();
  if (!(settings.local & ICANON) && !editing.empty()) finish_line();
  return 0;
}

int change_foreground(const void* from) {
  pid_t group = 0;
  if (copy_from_user(&group, from, sizeof group)) return -EFAULT;
  if (!signal_group(group, {})) return -ESRCH;
  foreground = group;
  return 0;
}

long control_terminal(file* /*opened*/, unsigned command, unsigned long argument) {
  void* pointer = reinterpret_cast<void*>(argument);
  const auto give = [pointer](const auto& value) {
    return copy_to_user(pointer, &value, sizeof value) ? -EFAULT : 0;
  };
  switch (command) {
    case TCGETS: return give(settings);
    case TCSETS:
    case TCSETSW:
    case TCSETSF: return change_settings(pointer, command == TCSETSF);
    case TCFLSH:
      if (argument != TCOFLUSH) discard_input();
      return 0;
    case TCSBRK: return 0;  // tcdrain(): output is never queued.
    case TIOCGWINSZ: return give(line->size());
    case TIOCGPGRP: return give(foreground);
    case TIOCSPGRP: return change_foreground(pointer);
    case TIOCSCTTY: foreground = cpu.current->signal->group; return 0;
    default: return -ENOTTY;
  }
}

const file_operations kOps{.read_iter = read_terminal,
                           .write_iter = write_terminal,
                           .poll = poll_terminal,
                           .unlocked_ioctl = control_terminal,
                           .compat_ioctl = control_terminal,
                           .open = stream_open};
const class_ kClass{.name = "tty"};

}  // namespace

void init_terminal(TerminalLine& other_end) {
  line = &other_end;
  register_chrdev(kMajor, "tty", &kOps);
  class_register(&kClass);
  device_create(&kClass, nullptr, MKDEV(kMajor, 0), nullptr, "tty");
  device_create(&kClass, nullptr, MKDEV(kMajor, 1), nullptr, "console");
  reset_terminal();
}

void reset_terminal() {
  settings = {};
  foreground = cpu.current->signal->group;
  discard_input();
}

void type_on_terminal(char key) {
  if (key == '\r' && settings.input & ICRNL) key = '\n';
  const int signal = is_key(key, VINTR)   ? SIGINT
                     : is_key(key, VQUIT) ? SIGQUIT
                     : is_key(key, VSUSP) ? SIGTSTP
                                          : 0;
  if (signal && settings.local & ISIG) {
    discard_input();
    echo(key);
    signal_group(foreground, {signal});
  } else if (ready.size() >= kMostInput) {
    line->write("\a");
  } else if (settings.local & ICANON) {
    edit(key);
  } else {
    echo(editing.append(1, key).back());
    finish_line();
  }
}

}  // namespace drydock
