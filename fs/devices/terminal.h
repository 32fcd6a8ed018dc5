// What every terminal does: lines, echo, the signal keys and job control.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <string>

#include "linux/fs.h"
#include "linux/wait.h"

namespace drydock {

// A subclass is the other end, which has the keys and the screen.
class Terminal {
 public:
  Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  virtual ~Terminal();

  // The one that controls the caller's session, or null.
  static Terminal* controlling();
  // Makes `opening` a file of this terminal.
  int open(file& opening);
  // Undoes what programs have done to it, and gives it to the caller's session and group.
  void reset();
  // Any context.
  void type(char key);

 protected:
  // Gives 0 or a negative errno.
  virtual int show(std::string_view bytes) = 0;
  virtual size_t room_to_show() const { return 1 << 20; }
  // A program wants input, so type() is to be called for each key from now on.
  virtual void listen() {}
  // Unless a program has set another.
  virtual winsize size() { return {}; }
  virtual void last_file_closed() {}

  bool takes_keys() const;
  bool wants_carriage_returns() const;
  void hang_up();
  long control(unsigned command, unsigned long argument);

  wait_queue_head_t changed_ = __WAIT_QUEUE_HEAD_INITIALIZER(changed_);
  int files_ = 0;
  bool hung_up_ = false;

 private:
  // The kernel's struct termios, which is shorter than the C library's.
  struct Settings {
    Settings();

    u32 input, output, control, local;
    u8 discipline = 0;
    std::array<char, 19> keys{'\3',  '\34', '\177', '\25', '\4',  0,     1,     0,
                              '\21', '\23', '\32',  0,     '\22', '\17', '\27', '\26'};
  };

  static const file_operations kOps;

  bool is_key(char key, int role) const { return key && key == settings_.keys[role]; }
  bool shows_as_two(char key) const;
  void echo(char key);
  void erase_from(size_t length);
  void discard_input();
  void finish_line();
  void edit(char key);

  bool has_session() const;
  int join_session(bool steals);
  int check_foreground() const;
  int change_foreground(const void __user* from);
  int change_settings(const void __user* from, bool discards);
  int change_size(const void __user* from);

  ssize_t read(const file& opened, iov_iter& to);
  ssize_t write(const file& opened, iov_iter& from);
  __poll_t poll(file& opened, poll_table_struct* table);

  Settings settings_;
  std::optional<winsize> size_;
  pid_t session_ = 0, foreground_ = 0;
  std::string editing_;
  // What can be read: whole lines, in which an empty one is an end of file, or else single keys.
  std::deque<std::string> ready_;
};

// Makes /dev/tty and /dev/ptmx. Only the first call does anything.
void init_terminals();
// Makes /dev/console too, for the caller's session.
void init_console(Terminal& console);

}  // namespace drydock
