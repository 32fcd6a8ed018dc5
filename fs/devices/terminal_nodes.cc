// The terminals in /dev: the console, and pseudo-terminals, whose other end is a program.
#include <algorithm>
#include <map>

#include "fs/devices/devices.h"
#include "fs/devices/terminal.h"
#include "fs/vfs.h"
#include "linux/device.h"
#include "linux/poll.h"

namespace drydock {
namespace {

constexpr unsigned kMajor = 5, kPseudoMajor = 136;
enum Minor : u8 { kTty, kConsole, kMaster };
constexpr unsigned kMostPseudoTerminals = 256;
constexpr size_t kMostOutput = 4096;

const class_ kClass{.name = "tty"};
Terminal* console;

// It deletes itself when the files of both ends have closed.
class PseudoTerminal : public Terminal {
 public:
  static int open_master(file& opening) {
    unsigned number = 0;
    while (all.contains(number)) ++number;
    if (number == kMostPseudoTerminals) return -ENOSPC;
    opening.private_data = all[number] = new PseudoTerminal(number);
    device_create(&kClass, nullptr, MKDEV(kPseudoMajor, number), nullptr, "pts!%u", number);
    return hand_over(opening, kMasterOps);
  }

  static int open_slave(inode* node, file* opening) {
    const auto found = all.find(iminor(node));
    if (found == all.end() || found->second->is_locked_) return -EIO;
    found->second->is_deserted_ = false;
    return found->second->open(*opening);
  }

 private:
  explicit PseudoTerminal(unsigned number) : number_(number) {}

  static PseudoTerminal& of(const file* master) {
    return *static_cast<PseudoTerminal*>(master->private_data);
  }

  // Writers wait for room, but an echo cannot, and is lost if nobody reads.
  int show(std::string_view bytes) override {
    if (output_.size() > 4 * kMostOutput) return -EIO;
    for (const char byte : bytes) {
      if (byte == '\n' && wants_carriage_returns()) output_ += '\r';
      output_ += byte;
    }
    wake_up_all(&changed_);
    return 0;
  }

  size_t room_to_show() const override {
    return kMostOutput - std::min(output_.size(), kMostOutput);
  }

  void last_file_closed() override {
    is_deserted_ = true;
    wake_up_all(&changed_);
    if (hung_up_) delete all.extract(number_).mapped();
  }

  static int close_master(inode* /*node*/, file* master) {
    PseudoTerminal& self = of(master);
    self.is_locked_ = true;
    device_destroy(&kClass, MKDEV(kPseudoMajor, self.number_));
    self.hang_up();
    if (!self.files_) self.last_file_closed();
    return 0;
  }

  static ssize_t read_master(kiocb* request, iov_iter* to) {
    PseudoTerminal& self = of(request->ki_filp);
    if (const int error = wait_for_file(*request->ki_filp, self.changed_,
                                        [&] { return !self.output_.empty() || self.is_deserted_; }))
      return error;
    if (self.output_.empty()) return -EIO;
    const std::string taken = self.output_.substr(0, to->count);
    self.output_.erase(0, taken.size());
    wake_up_all(&self.changed_);
    return copy_to_iter(taken.data(), taken.size(), to) == taken.size() ? std::ssize(taken)
                                                                        : -EFAULT;
  }

  static ssize_t write_master(kiocb* request, iov_iter* from) {
    PseudoTerminal& self = of(request->ki_filp);
    ssize_t done = 0;
    for (char key = 0; from->count; ++done) {
      int error = self.takes_keys() ? 0 : wait_for_file(*request->ki_filp, self.changed_, [&] {
        return self.takes_keys();
      });
      if (!error && !copy_from_iter(&key, 1, from)) error = -EFAULT;
      if (error) return done ? done : error;
      self.type(key);
    }
    return done;
  }

  static __poll_t poll_master(file* master, poll_table* table) {
    PseudoTerminal& self = of(master);
    poll_wait(master, &self.changed_, table);
    return (self.output_.empty() ? 0 : EPOLLIN | EPOLLRDNORM) |
           (self.takes_keys() ? EPOLLOUT | EPOLLWRNORM : 0) | (self.is_deserted_ ? EPOLLHUP : 0);
  }

  static long control_master(file* master, unsigned command, unsigned long argument) {
    PseudoTerminal& self = of(master);
    void* pointer = reinterpret_cast<void*>(argument);
    if (command == TIOCGPTN)
      return copy_to_user(pointer, &self.number_, sizeof self.number_) ? -EFAULT : 0;
    if (command != TIOCSPTLCK) return self.control(command, argument);
    int locks = 0;
    if (copy_from_user(&locks, pointer, sizeof locks)) return -EFAULT;
    self.is_locked_ = locks;
    return 0;
  }

  static inline const file_operations kMasterOps{.read_iter = read_master,
                                                 .write_iter = write_master,
                                                 .poll = poll_master,
                                                 .unlocked_ioctl = control_master,
                                                 .compat_ioctl = control_master,
                                                 .open = stream_open,
                                                 .release = close_master};
  static inline std::map<unsigned, PseudoTerminal*> all;

  const unsigned number_;
  std::string output_;
  bool is_locked_ = true;
  bool is_deserted_ = false;  // Its slave has been open, and is no longer.
};

int open_node(inode* node, file* opening) {
  if (iminor(node) == kMaster) return PseudoTerminal::open_master(*opening);
  Terminal* found = iminor(node) == kTty       ? Terminal::controlling()
                    : iminor(node) == kConsole ? console
                                               : nullptr;
  return found ? found->open(*opening) : -ENXIO;
}

const file_operations kNodeOps{.open = open_node};
const file_operations kSlaveOps{.open = PseudoTerminal::open_slave};

}  // namespace

void init_terminals() {
  static bool done;
  if (std::exchange(done, true)) return;
  register_chrdev(kMajor, "tty", &kNodeOps);
  register_chrdev(kPseudoMajor, "pts", &kSlaveOps);
  class_register(&kClass);
  device_create(&kClass, nullptr, MKDEV(kMajor, kTty), nullptr, "tty");
  device_create(&kClass, nullptr, MKDEV(kMajor, kMaster), nullptr, "ptmx");
}

void init_console(Terminal& terminal) {
  init_terminals();
  console = &terminal;
  device_create(&kClass, nullptr, MKDEV(kMajor, kConsole), nullptr, "console");
  terminal.reset();
}

}  // namespace drydock
