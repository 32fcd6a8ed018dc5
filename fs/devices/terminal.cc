#include "fs/devices/terminal.h"

#include <termios.h>

#include <algorithm>

#include "fs/devices/devices.h"
#include "fs/vfs.h"
#include "kernel/process/process.h"
#include "linux/poll.h"

namespace drydock {
namespace {

constexpr size_t kMostInput = 4096;

std::vector<Terminal*> terminals;

Terminal& terminal_of(const file* opened) { return *static_cast<Terminal*>(opened->private_data); }

}  // namespace

const file_operations Terminal::kOps{
    .read_iter =
        [](kiocb* request, iov_iter* to) {
          return terminal_of(request->ki_filp).read(*request->ki_filp, *to);
        },
    .write_iter =
        [](kiocb* request, iov_iter* from) {
          return terminal_of(request->ki_filp).write(*request->ki_filp, *from);
        },
    .poll = [](file* opened,
               poll_table* table) { return terminal_of(opened).poll(*opened, table); },
    .unlocked_ioctl =
        [](file* opened, unsigned command, unsigned long argument) {
          return terminal_of(opened).control(command, argument);
        },
    .compat_ioctl = compat_ptr_ioctl,
    .open = stream_open,
    .release =
        [](inode*, file* opened) {
          if (!--terminal_of(opened).files_) terminal_of(opened).last_file_closed();
          return 0;
        }};

Terminal::Settings::Settings()
    : input(ICRNL | IXON),
      output(OPOST | ONLCR),
      control(B115200 | CS8 | CREAD),
      local(ISIG | ICANON | ECHO | ECHOE | ECHOK | ECHOCTL | ECHOKE | IEXTEN) {}

Terminal::Terminal() { terminals.push_back(this); }
Terminal::~Terminal() { std::erase(terminals, this); }

int Terminal::open(file& opening) {
  ++files_;
  opening.private_data = this;
  if (!(opening.f_flags & O_NOCTTY) && opening.f_mode & FMODE_READ) join_session(false);
  return hand_over(opening, kOps);
}

void Terminal::reset() {
  settings_ = {};
  size_.reset();
  session_ = cpu.current->signal->session;
  foreground_ = cpu.current->signal->group;
  discard_input();
}

void Terminal::hang_up() {
  hung_up_ = true;
  if (has_session()) {
    for (const int signal : {SIGHUP, SIGCONT}) post_signal(*find_task(session_)->signal, {signal});
  }
  session_ = 0;
  discard_input();
}

bool Terminal::takes_keys() const { return ready_.size() < kMostInput; }

bool Terminal::wants_carriage_returns() const {
  return settings_.output & OPOST && settings_.output & ONLCR;
}

bool Terminal::shows_as_two(char key) const {
  return settings_.local & ECHOCTL && std::iscntrl(static_cast<u8>(key)) && key != '\n' &&
         key != '\t';
}

void Terminal::echo(char key) {
  if (settings_.local & ECHO)
    show(shows_as_two(key) ? std::string{'^', static_cast<char>(key ^ 0x40)} : std::string{key});
}

void Terminal::erase_from(size_t length) {
  for (; editing_.size() > length; editing_.pop_back()) {
    if (settings_.local & ECHO) show(shows_as_two(editing_.back()) ? "\b\b  \b\b" : "\b \b");
  }
}

void Terminal::discard_input() {
  editing_.clear();
  ready_.clear();
  wake_up_all(&changed_);
}

void Terminal::finish_line() {
  ready_.push_back(std::exchange(editing_, {}));
  wake_up_all(&changed_);
}

void Terminal::edit(char key) {
  if (is_key(key, VERASE)) return erase_from(editing_.size() - !editing_.empty());
  if (is_key(key, VKILL)) return erase_from(0);
  if (is_key(key, VWERASE))
    return erase_from(editing_.rfind(' ', editing_.find_last_not_of(' ')) + 1);
  if (is_key(key, VEOF)) return finish_line();
  if (editing_.size() >= kMostInput && key != '\n') return;
  editing_ += key;
  echo(key);
  if (key == '\n') finish_line();
}

void Terminal::type(char key) {
  if (key == '\r' && settings_.input & ICRNL) key = '\n';
  const int signal = is_key(key, VINTR)   ? SIGINT
                     : is_key(key, VQUIT) ? SIGQUIT
                     : is_key(key, VSUSP) ? SIGTSTP
                                          : 0;
  if (signal && settings_.local & ISIG) {
    discard_input();
    echo(key);
    if (has_session()) signal_group(foreground_, {signal});
  } else if (!takes_keys()) {
    show("\a");
  } else if (settings_.local & ICANON) {
    edit(key);
  } else {
    echo(editing_.append(1, key).back());
    finish_line();
  }
}

// A session loses its terminal when its leader ends.
bool Terminal::has_session() const {
  const task_struct* leader = session_ ? find_task(session_) : nullptr;
  return leader && !leader->signal->threads.empty();
}

Terminal* Terminal::controlling() {
  const signal_struct* process = cpu.current->signal;
  const auto found = std::ranges::find_if(terminals, [process](const Terminal* each) {
    return process && each->session_ == process->session && each->has_session();
  });
  return found == terminals.end() ? nullptr : *found;
}

int Terminal::join_session(bool steals) {
  const signal_struct* process = cpu.current->signal;
  if (!process || process->session != cpu.current->tgid) return -EPERM;
  if (controlling() == this) return 0;
  if (controlling() || (has_session() && !steals)) return -EPERM;
  session_ = process->session;
  foreground_ = process->group;
  return 0;
}

// A job in the background is stopped before it can take the keys.
int Terminal::check_foreground() const {
  if (controlling() != this) return 0;
  const signal_struct& process = *cpu.current->signal;
  if (process.group == foreground_) return 0;
  if (!cpu.current->user || cpu.current->blocked_signals & signal_bit(SIGTTIN) ||
      process.actions[SIGTTIN].handler == SignalAction::kIgnore)
    return -EIO;
  signal_group(process.group, {SIGTTIN});
  return -ERESTARTSYS;
}

ssize_t Terminal::read(const file& opened, iov_iter& to) {
  if (const int error = check_foreground()) return error;
  listen();
  const bool by_line = settings_.local & ICANON;
  const auto has_input = [this] { return !ready_.empty() || hung_up_; };
  const int error =
      by_line || settings_.keys[VMIN]
          ? wait_for_file(opened, changed_, has_input)
          : wait_interruptibly(changed_, has_input, static_cast<u8>(settings_.keys[VTIME]) * 100ms);
  if (error) return error == -ETIMEDOUT ? 0 : error;
  std::string taken;
  while (!ready_.empty() && taken.size() < to.count) {
    const size_t part = to.count - taken.size();
    taken += ready_.front().substr(0, part);
    if (ready_.front().erase(0, part).empty()) ready_.pop_front();
    if (by_line) break;
  }
  wake_up_all(&changed_);
  return copy_to_iter(taken.data(), taken.size(), &to) == taken.size() ? std::ssize(taken)
                                                                       : -EFAULT;
}

ssize_t Terminal::write(const file& opened, iov_iter& from) {
  ssize_t done = 0;
  int error = 0;
  while (from.count && !error) {
    error = wait_for_file(opened, changed_, [this] { return room_to_show() || hung_up_; });
    if (error) break;
    std::string bytes(std::min(from.count, room_to_show()), '\0');
    error = hung_up_                                                            ? -EIO
            : copy_from_iter(bytes.data(), bytes.size(), &from) != bytes.size() ? -EFAULT
                                                                                : show(bytes);
    if (!error) done += std::ssize(bytes);
  }
  return done ? done : error;
}

__poll_t Terminal::poll(file& opened, poll_table* table) {
  listen();
  poll_wait(&opened, &changed_, table);
  return (room_to_show() || hung_up_ ? EPOLLOUT | EPOLLWRNORM : 0) |
         (!ready_.empty() || hung_up_ ? EPOLLIN | EPOLLRDNORM : 0) |
         (hung_up_ ? EPOLLERR | EPOLLHUP : 0);
}

int Terminal::change_settings(const void* from, bool discards) {
  Settings wanted;
  if (copy_from_user(&wanted, from, sizeof wanted)) return -EFAULT;
  listen();
  settings_ = wanted;
  if (discards) discard_input();
  if (!(settings_.local & ICANON) && !editing_.empty()) finish_line();
  return 0;
}

int Terminal::change_size(const void* from) {
  winsize wanted{};
  if (copy_from_user(&wanted, from, sizeof wanted)) return -EFAULT;
  const winsize before = std::exchange(size_, wanted).value_or(size());
  if (has_session() && std::bit_cast<u64>(before) != std::bit_cast<u64>(wanted))
    signal_group(foreground_, {SIGWINCH});
  return 0;
}

int Terminal::change_foreground(const void* from) {
  pid_t group = 0;
  if (copy_from_user(&group, from, sizeof group)) return -EFAULT;
  if (controlling() != this) return -ENOTTY;
  if (!signal_group(group, {})) return -ESRCH;
  foreground_ = group;
  return 0;
}

long Terminal::control(unsigned command, unsigned long argument) {
  void* pointer = reinterpret_cast<void*>(argument);
  const auto give = [pointer](const auto& value) {
    return copy_to_user(pointer, &value, sizeof value) ? -EFAULT : 0;
  };
  if (hung_up_) return -EIO;
  switch (command) {
    case TCGETS: return give(settings_);
    case TCSETS:
    case TCSETSW:
    case TCSETSF: return change_settings(pointer, command == TCSETSF);
    case TCFLSH:
      if (argument != TCOFLUSH) discard_input();
      return 0;
    case TCSBRK: return 0;  // tcdrain(): output is with the other end as soon as it is written.
    case TIOCGWINSZ: return give(size_.value_or(size()));
    case TIOCSWINSZ: return change_size(pointer);
    case TIOCGPGRP: return give(has_session() ? foreground_ : 0);
    case TIOCSPGRP: return change_foreground(pointer);
    case TIOCGSID: return has_session() ? give(session_) : -ENOTTY;
    case TIOCSCTTY: return join_session(argument == 1);
    default: return -ENOTTY;
  }
}

}  // namespace drydock
