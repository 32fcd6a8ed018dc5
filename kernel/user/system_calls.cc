// Calls about the machine as a whole, and about its one user, who is root.
#include <fmt/core.h>

#include "kernel/lib/printk.h"
#include "kernel/mm/usage.h"
#include "kernel/user/calls.h"
#include "linux/random.h"

namespace drydock {
namespace {

constexpr size_t kNameSize = kLongestHostName + 1;

int uname_call(void* result) {
  std::array<std::array<char, kNameSize>, 6> fields{};
  auto field = fields.begin();
  for (const std::string_view text : {"Linux", host_name.c_str(), kKernelRelease, "#1 drydock",
                                      user().is_64_bit() ? "aarch64" : "armv7l", "(none)"})
    text.copy(field++->data(), kNameSize - 1);
  write_user(result, fields);
  return 0;
}

int sethostname_call(const char* name, size_t size) {
  if (size >= kNameSize) return -EINVAL;
  std::string text(size, '\0');
  read_user(text.data(), name, size);
  host_name = text;
  return 0;
}

int sysinfo_call(void* result) {
  if (clear_user(result, user().is_64_bit() ? 112 : 64)) return -EFAULT;
  UserFields fields(result);
  fields.put_long(now() / 1s).put_long(0).put_long(0).put_long(0);
  fields.put_long(total_pages())
      .put_long(nr_free_pages())
      .put_long(0)
      .put_long(0)
      .put_long(0)
      .put_long(0);
  fields.put<u16>(all_tasks().size()).put_long(0).put_long(0).put<u32>(PAGE_SIZE);
  return 0;
}

long getrandom_call(void* buffer, size_t size) {
  std::string bytes(std::min<size_t>(size, 1 << 20), '\0');
  get_random_bytes(bytes.data(), bytes.size());
  write_user(buffer, bytes.data(), bytes.size());
  return std::ssize(bytes);
}

long syslog_call(int action, char* buffer, int size) {
  enum { kReadAll = 3, kReadAndClear, kClear, kSetLevel = 8, kBufferSize = 10 };
  constexpr int kLargest = 1 << 20;
  if (action == kBufferSize) return kLargest;
  if (action == kSetLevel) return size < 1 || size > 8 ? -EINVAL : (set_console_level(size), 0);
  if (action < kReadAll || action > kClear || size < 0) return -EINVAL;
  std::string text;
  if (action != kClear) {
    for (const LogLine& line : log_buffer()) text += line.with_time() + "\n";
    if (std::ssize(text) > size) text.erase(0, text.find('\n', text.size() - size - 1) + 1);
    write_user(buffer, text.data(), text.size());
  }
  if (action != kReadAll) log_buffer().clear();
  return std::ssize(text);
}

int root() { return 0; }
int stay_root(int id) { return id == 0 || id == -1 ? 0 : -EPERM; }
int stay_root_thrice(int real, int effective, int saved) {
  return std::min({stay_root(real), stay_root(effective), stay_root(saved)});
}

int get_root_thrice(u32* real, u32* effective, u32* saved) {
  for (u32* id : {real, effective, saved}) write_user(id, 0);
  return 0;
}

// The C library tries these, and does without them quietly.
int absent() { return -ENOSYS; }

std::vector<SystemCall> calls() {
  return {
      {"uname", 122, 160, uname_call},
      {"sethostname", 74, 161, sethostname_call},
      {"sysinfo", 116, 179, sysinfo_call},
      {"getrandom", 384, 278, getrandom_call},
      {"syslog", 103, 116, syslog_call},
      {"getuid", 199, 174, root},
      {"getgid", 200, 176, root},
      {"geteuid", 201, 175, root},
      {"getegid", 202, 177, root},
      {"getgroups", 205, 158, root},
      {"setuid", 213, 146, stay_root},
      {"setgid", 214, 144, stay_root},
      {"setresuid", 208, 147, stay_root_thrice},
      {"setresgid", 210, 149, stay_root_thrice},
      {"getresuid", 209, 148, get_root_thrice},
      {"getresgid", 211, 150, get_root_thrice},
      {"set_robust_list", 338, 99, absent},
      {"rseq", 398, 293, absent},
      {"clone3", 435, 435, absent},
  };
}

const SystemCalls kCalls(calls);

}  // namespace
}  // namespace drydock
