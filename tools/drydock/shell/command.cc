#include "tools/drydock/shell/command.h"

#include <algorithm>
#include <charconv>

#include "kernel/core/cpu.h"
#include "kernel/process/process.h"
#include "kernel/vm/vm.h"
#include "linux/uaccess.h"

namespace drydock::shell {
namespace {

std::map<std::string_view, const Program*>& registry() {
  static std::map<std::string_view, const Program*> all;
  return all;
}

// As on the way back from a system call, other tasks get their turn, and a process that has been
// told to end goes no further.
void stop_if_signalled() {
  leave_kernel();
  if (signal_pending(cpu.current)) throw Error("");
}

void write_buffer(int fd, const char __user* buffer, size_t size) {
  for (size_t done = 0; done < size;) {
    stop_if_signalled();
    done += check(sys_write(fd, buffer + done, size - done), "write error");
  }
}

}  // namespace

Program::Program(const char* name, const char* usage_text, int (*function)(const Words&))
    : usage(usage_text), run(function) {
  registry()[name] = this;
}

const std::map<std::string_view, const Program*>& programs() { return registry(); }

long check(long result, std::string_view what) {
  if (result < 0)
    throw Error(fmt::format("{}: {}", what, std::strerror(static_cast<int>(-result))));
  return result;
}

int guarded(const std::function<int()>& action) {
  std::string message;
  try {
    return action();
  } catch (const UsageError& error) {
    const auto program = programs().find(cpu.current->comm);
    message =
        fmt::format("{}{}usage: {} {}", error.what(), *error.what() ? "; " : "", cpu.current->comm,
                    program == programs().end() ? "" : program->second->usage);
  } catch (const Error& error) {
    message = error.what();
  }
  // Printing can switch tasks, which must not happen while an exception is being handled.
  complain(message);
  return 1;
}

int for_each(const Words& words, const std::function<void(const std::string&)>& action) {
  int status = 0;
  for (const std::string& word : words) {
    status |= guarded([&] {
      action(word);
      return 0;
    });
  }
  return status;
}

Options::Options(const Words& words, std::string_view letters, size_t fewest_operands,
                 size_t most_operands) {
  bool ended = false;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (ended || word->size() < 2 || word->front() != '-') {
      operands.push_back(*word);
      continue;
    }
    ended = *word == "--";
    for (std::string_view rest = ended ? "" : std::string_view(*word).substr(1); !rest.empty();) {
      const char letter = rest.front();
      const size_t known = letter == ':' ? letters.npos : letters.find(letter);
      if (known == letters.npos)
        throw UsageError(fmt::format("option -{} is not supported", letter));
      rest.remove_prefix(1);
      const bool has_value = letters.substr(known + 1).starts_with(':');
      if (has_value && rest.empty()) {
        if (++word == words.end())
          throw UsageError(fmt::format("option -{} needs a value", letter));
        rest = *word;
      }
      given_.emplace(letter, has_value ? std::exchange(rest, {}) : "");
    }
  }
  if (operands.size() < fewest_operands || operands.size() > most_operands) throw UsageError();
}

Words Options::all(char letter) const {
  Words values;
  for (auto [at, end] = given_.equal_range(letter); at != end; ++at) values.push_back(at->second);
  return values;
}

std::string Options::text(char letter, const std::string& otherwise) const {
  return has(letter) ? all(letter).back() : otherwise;
}

uint64_t Options::number(char letter, uint64_t otherwise) const {
  return has(letter) ? parse_number(text(letter)) : otherwise;
}

uint64_t parse_number(std::string_view text) {
  const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin() + (hexadecimal ? 2 : 0), text.end(), value,
                                            hexadecimal ? 16 : 10);
  const std::string_view suffix(end, text.end());
  const int shift = suffix.empty()                   ? 0
                    : suffix == "k" || suffix == "K" ? 10
                    : suffix == "M"                  ? 20
                    : suffix == "G"                  ? 30
                                                     : -1;
  if (error != std::errc() || shift < 0 || value > UINT64_MAX >> shift)
    throw Error(fmt::format("invalid number '{}'", text));
  return value << shift;
}

Place::operator FileName() const {
  if (!dir.dentry) return name;
  return {std::string_view(name).substr(name.rfind('/') + 1), &dir};
}

File::File(const Place& place, int flags, umode_t mode)
    : fd(static_cast<int>(
          check(place.name == "-" && flags == O_RDONLY ? sys_dup(0) : sys_open(place, flags, mode),
                fmt::format("can't {} '{}'", flags & O_CREAT ? "create" : "open", place.name)))) {}

char* user_buffer(size_t size) {
  const mm_struct& mm = *cpu.current->mm;
  if (size > mm.brk - mm.start_brk &&
      (size > TASK_SIZE || sys_brk(mm.start_brk + size) != mm.start_brk + size))
    throw Error("out of memory");
  return reinterpret_cast<char*>(mm.start_brk);
}

std::string read_some(int fd, size_t most) {
  stop_if_signalled();
  char* buffer = user_buffer(most);
  std::string bytes(std::min<size_t>(check(sys_read(fd, buffer, most), "read error"), most), '\0');
  check(copy_from_user(bytes.data(), buffer, bytes.size()) ? -ENOMEM : 0, "read error");
  return bytes;
}

void filter_lines(int fd, const std::function<bool(std::string_view, std::string&)>& visit) {
  std::string line, output;
  for (bool more = true; more; output.clear()) {
    const std::string block = read_some(fd);
    more = !block.empty();
    if (!more && !line.empty()) visit(line, output);
    for (std::string_view rest = block; more && !rest.empty();) {
      const std::string_view part = rest.substr(0, std::min(rest.find('\n'), rest.size()) + 1);
      rest.remove_prefix(part.size());
      line += part;
      if (line.size() > 1024 * kBlock) throw Error("a line is longer than 64 MiB");
      if (!line.ends_with('\n')) break;
      more = visit(line, output);
      line.clear();
    }
    print(output);
  }
}

void write_all(int fd, std::string_view bytes) {
  if (bytes.empty()) return;
  char* buffer = user_buffer(bytes.size());
  check(copy_to_user(buffer, bytes.data(), bytes.size()) ? -ENOMEM : 0, "write error");
  write_buffer(fd, buffer, bytes.size());
}

size_t copy_some(int from, int to, size_t most) {
  stop_if_signalled();
  char* buffer = user_buffer(most);
  const size_t size = std::min<size_t>(check(sys_read(from, buffer, most), "read error"), most);
  write_buffer(to, buffer, size);
  return size;
}

void copy_all(int from, int to) {
  while (copy_some(from, to)) continue;
}

Words list_directory(const Place& place) {
  std::vector<DirectoryEntry> found;
  check(sys_getdents(File(place, O_RDONLY | O_DIRECTORY).fd, found),
        fmt::format("can't read '{}'", place.name));
  Words names;
  for (DirectoryEntry& each : found) {
    if (each.name != "." && each.name != "..") names.push_back(std::move(each.name));
  }
  std::ranges::sort(names);
  return names;
}

// Not through the process's memory, since the complaint may be that there is none.
void complain(std::string_view message) {
  if (!signal_pending(cpu.current))
    sys_write_text(2, fmt::format("{}: {}\n", cpu.current->comm, message));
}

}  // namespace drydock::shell
