// /sys/kernel/debug/models/NODE/NAME, for each value that a model declares.
#include <map>

#include "linux/debugfs.h"
#include "linux/uaccess.h"
#include "soc/controls.h"
#include "tools/drydock/model/hooks.h"

namespace drydock {
namespace {

soc::Value& value_of(const file* opened) { return *static_cast<soc::Value*>(opened->private_data); }

ssize_t read_value(file* opened, char* to, size_t size, loff_t* position) {
  const std::string text = std::to_string(value_of(opened).get()) + "\n";
  return simple_read_from_buffer(to, size, position, text.data(), text.size());
}

ssize_t write_value(file* opened, const char* from, size_t size, loff_t* /*position*/) {
  if (value_of(opened).is_read_only()) return -EPERM;
  long long number = 0;
  if (const int error = kstrtoll_from_user(from, size, 0, &number)) return error;
  value_of(opened).set(number);
  return static_cast<ssize_t>(size);
}

const file_operations kValueOps{.read = read_value, .write = write_value, .open = simple_open};

}  // namespace

void publish_model_values() {
  if (soc::Value::all().empty()) return;
  dentry* root = debugfs_create_dir("models", nullptr);
  std::map<const soc::Device*, dentry*> folders;
  for (soc::Value* value : soc::Value::all()) {
    dentry*& folder = folders[&value->device()];
    if (!folder)
      folder = debugfs_create_dir(std::string(value->device().node().name()).c_str(), root);
    debugfs_create_file(value->name().c_str(), value->is_read_only() ? 0444 : 0644, folder, value,
                        &kValueOps);
  }
}

}  // namespace drydock
