#include "drivers/frameworks/class_files.h"

#include "kernel/core/cpu.h"
#include "kernel/model/model.h"
#include "kernel/model/nodes.h"
#include "linux/compat.h"
#include "linux/sched.h"
#include "linux/uaccess.h"

namespace drydock {

void add_file(kobject& kobj, const std::string& name, std::function<Shown()> show,
              std::function<int(const std::string&)> store) {
  kernfs_node* folder = kobj.sd;
  const size_t slash = name.find('/');
  if (slash != std::string::npos) {
    folder->add(name.substr(0, slash), S_IFDIR | 0755);
    folder = folder->find(name.substr(0, slash));
  }
  kernfs_node* file =
      folder->add(name.substr(slash + 1), S_IFREG | (show ? 0444 : 0) | (store ? 0200 : 0));
  if (!file) return;
  if (show) {
    file->show = [show = std::move(show)](std::string& text) {
      const Shown shown = show();
      text = shown.text.empty() ? "" : shown.text + "\n";
      return shown.error;
    };
  }
  if (store) {
    file->store = [store = std::move(store)](const std::string& text) {
      const int error = store(text.substr(0, text.size() - text.ends_with('\n')));
      return error ? error : std::ssize(text);
    };
  }
}

int parse_and_set(const std::string& text, const std::function<int(long long)>& set) {
  long long number = 0;
  const int error = kstrtoll(text.c_str(), text.starts_with("0x") ? 16 : 10, &number);
  return error ? error : set(number);
}

kobject& directory_of(const class_& cls) { return *subsystem_of(&cls)->kobj; }

int free_number(const class_& cls, const char* stem, int first) {
  while (directory_of(cls).sd->find(stem + std::to_string(first))) ++first;
  return first;
}

bool caller_is_64_bit() { return cpu.current->user && !in_compat_syscall(); }

int give_to_user(unsigned long address, const void* from, size_t size) {
  return copy_to_user(reinterpret_cast<void*>(address), from, size) ? -EFAULT : 0;
}

int take_from_user(void* to, unsigned long address, size_t size) {
  return copy_from_user(to, reinterpret_cast<const void*>(address), size) ? -EFAULT : 0;
}

}  // namespace drydock
