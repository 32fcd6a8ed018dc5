// /proc/sys.
#include <fmt/core.h>

#include <charconv>

#include "fs/procfs.h"
#include "kernel/lib/printk.h"
#include "kernel/user/user.h"

namespace drydock {
namespace {

// A setting with no `change` can only be read.
void add_setting(kernfs_node& dir, const std::string& name, std::string (*text)(),
                 int (*change)(std::string_view) = nullptr) {
  kernfs_node& node = *dir.add(name, S_IFREG | (change ? 0644 : 0444));
  node.show = [text](std::string& shown) {
    shown = text() + "\n";
    return 0;
  };
  if (!change) return;
  node.store = [change](const std::string& given) -> ssize_t {
    const int error = change(std::string_view(given).substr(0, given.find('\n')));
    return error ? error : std::ssize(given);
  };
}

int change_console_level(std::string_view text) {
  int level = 0;
  if (std::from_chars(text.begin(), text.end(), level).ec != std::errc()) return -EINVAL;
  set_console_level(level);
  return 0;
}

void fill_settings(kernfs_node& top) {
  if (!top.children.empty()) return;
  kernfs_node& kernel = *top.add("kernel", S_IFDIR | 0555);
  add_setting(kernel, "ostype", [] { return std::string("Linux"); });
  add_setting(kernel, "osrelease", [] { return std::string(kKernelRelease); });
  add_setting(
      kernel, "hostname", [] { return host_name; },
      [](std::string_view name) { return host_name = name.substr(0, kLongestHostName), 0; });
  // The others are the levels of a plain message, of the quietest console and of the first.
  add_setting(
      kernel, "printk", [] { return fmt::format("{}\t4\t1\t7", console_level()); },
      change_console_level);
}

}  // namespace

void init_setting_files() { proc_root().add("sys", S_IFDIR | 0555)->refresh = fill_settings; }

}  // namespace drydock
