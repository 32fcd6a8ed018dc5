// How to add a command to the board's shell, and what one is written with. A command runs in a
// process of its own, so whatever it leaves open or mapped is cleaned up when it returns.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <map>
#include <stdexcept>

#include "fs/syscalls.h"

namespace drydock::shell {

// The words after the command's name.
using Words = std::vector<std::string>;

// Define one at namespace scope. `run` gives the exit status.
struct Program {
  Program(const char* name, const char* usage, int (*run)(const Words&));

  const char* usage;
  int (*run)(const Words&);
};
const std::map<std::string_view, const Program*>& programs();

// Ends a command with status 1, and is printed after its name.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};
// The same, but the command's usage is printed too.
struct UsageError : Error {
  explicit UsageError(const std::string& why = "") : Error(why) {}
};

// Throws "WHAT: No such file or directory", or the like, for a negative errno.
long check(long result, std::string_view what);
// Runs `action`, and prints any Error that it throws. Gives the exit status.
int guarded(const std::function<int()>& action);
// Calls `action` for each word, even after one has thrown. Gives 1 if any did.
int for_each(const Words& words, const std::function<void(const std::string&)>& action);

// Short options, as getopt() takes them: in `letters`, a ':' follows each that has a value.
class Options {
 public:
  Options(const Words& words, std::string_view letters, size_t fewest_operands = 0,
          size_t most_operands = SIZE_MAX);

  bool has(char letter) const { return given_.contains(letter); }
  std::string text(char letter, const std::string& otherwise = "") const;
  uint64_t number(char letter, uint64_t otherwise) const;
  // Every value of an option that may be repeated.
  Words all(char letter) const;

  Words operands;

 private:
  std::multimap<char, std::string> given_;
};

// Decimal, or hexadecimal after 0x, with a suffix of k, M or G if wanted.
uint64_t parse_number(std::string_view text);

// A file's name and, if it is known, the directory that holds it, which spares a walk down a tree.
struct Place {
  template <std::convertible_to<std::string> Text>
  Place(Text text) : name(std::move(text)) {}  // NOLINT(google-explicit-constructor)

  operator FileName() const;  // NOLINT(google-explicit-constructor)

  std::string name;
  Path dir;
};

// An open descriptor. The name "-" is standard input.
class File {
 public:
  explicit File(const Place& place, int flags = O_RDONLY, umode_t mode = 0666);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { sys_close(fd); }

  const int fd;
};

inline constexpr size_t kBlock = 64 << 10;

// The process's own memory, of at least this size, through which all its data passes.
char __user* user_buffer(size_t size);
// One read(). Empty at the end of the file.
std::string read_some(int fd, size_t most = kBlock);
// Calls `visit` with each line, and its newline if it has one, until that gives false. What it adds
// to `output` is printed before the next read.
void filter_lines(int fd,
                  const std::function<bool(std::string_view line, std::string& output)>& visit);
void write_all(int fd, std::string_view bytes);
// Writes all that one read() gives, and returns how much that was.
size_t copy_some(int from, int to, size_t most = kBlock);
void copy_all(int from, int to);
// Without "." and "..", and sorted.
Words list_directory(const Place& place);

inline void print(std::string_view text) { write_all(1, text); }
// To standard error, after the command's name.
void complain(std::string_view message);

}  // namespace drydock::shell
