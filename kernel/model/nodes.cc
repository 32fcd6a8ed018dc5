#include "kernel/model/nodes.h"

#include <algorithm>

#include "kernel/sched/scheduler.h"
#include "linux/mm.h"

namespace drydock {
namespace {

DECLARE_WAIT_QUEUE_HEAD(node_left);

}  // namespace

kernfs_node* kernfs_node::add(const std::string& child_name, umode_t child_mode) {
  auto& child = children[child_name];
  if (child) return nullptr;
  child = std::make_shared<kernfs_node>();
  child->name = child_name;
  child->mode = child_mode;
  child->parent = this;
  return child.get();
}

kernfs_node* kernfs_node::find(std::string_view child_name) const {
  const auto found = children.find(child_name);
  return found == children.end() ? nullptr : found->second.get();
}

void kernfs_node::remove(std::string_view child_name) {
  const auto found = children.find(child_name);
  if (found == children.end()) return;
  const std::shared_ptr<kernfs_node> gone = std::move(children.extract(found).mapped());
  gone->parent = nullptr;
  while (!gone->children.empty()) gone->remove(gone->children.begin()->first);
  const auto is_idle = [&] {
    return std::ranges::count(gone->users, cpu.current) == std::ssize(gone->users);
  };
  if (!is_idle()) wait_until(node_left, is_idle);
  if (gone->on_removal) gone->on_removal();
}

kernfs_node::Use::Use(kernfs_node& node) : node_(node.shared_from_this()) {
  node.users.push_back(cpu.current);
}

kernfs_node::Use::~Use() {
  node_->users.erase(std::ranges::find(node_->users, cpu.current));
  wake_up_all(&node_left);
}

DECLARE_WAIT_QUEUE_HEAD(node_changed);

kernfs_node& sysfs_root() {
  static const auto root = std::make_shared<kernfs_node>();
  return *root;
}

bool add_text_file(kernfs_node& dir, const std::string& name, std::function<std::string()> text) {
  kernfs_node* added = dir.add(name, S_IFREG | 0444);
  if (!added) return false;
  added->show = [text = std::move(text)](std::string& contents) {
    contents = text();
    return 0;
  };
  return true;
}

int show_page(std::string& text, const std::function<ssize_t(char*)>& show) {
  const unsigned long address = get_zeroed_page(GFP_KERNEL);
  if (!address) return -ENOMEM;
  char* buffer = reinterpret_cast<char*>(address);
  const ssize_t length = show(buffer);
  text.assign(buffer, std::clamp<ssize_t>(length, 0, PAGE_SIZE - 1));
  free_page(address);
  return static_cast<int>(std::min<ssize_t>(length, 0));
}

}  // namespace drydock
