// The trees behind sysfs and procfs. They exist whether or not anything has mounted them.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "linux/kobject.h"

namespace drydock {

struct file_operations;

struct kernfs_node : std::enable_shared_from_this<kernfs_node> {
  // Null if the name is taken.
  kernfs_node* add(const std::string& child_name, umode_t child_mode);
  kernfs_node* find(std::string_view child_name) const;
  // Removes the child, if there is one, and all below it. Waits for other tasks to leave them.
  void remove(std::string_view child_name);
  bool is_removed() const { return !parent && !name.empty(); }

  // Held while one of the node's callbacks runs.
  class Use {
   public:
    explicit Use(kernfs_node& node);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use();

   private:
    std::shared_ptr<kernfs_node> node_;
  };

  std::string name;
  umode_t mode = S_IFDIR | 0755;
  kernfs_node* parent = nullptr;
  std::map<std::string, std::shared_ptr<kernfs_node>, std::less<>> children;
  std::vector<const struct task_struct*> users;

  std::function<void(kernfs_node&)> refresh;  // For a directory: brings its children up to date.
  std::function<int(std::string&)> show;      // A file's contents or a link's target.
  std::function<ssize_t(const std::string&)> store;
  // In place of those, for a file of bytes. It gives how many it has moved, or an error.
  std::function<ssize_t(std::string& bytes, loff_t offset, bool writes)> transfer;
  size_t size = 0;
  unsigned changes = 0;                  // How often its pollers have been told of one.
  const file_operations* ops = nullptr;  // In place of show and store.
  std::shared_ptr<void> data;
  std::function<void()> on_removal;
};

kernfs_node& sysfs_root();
extern struct wait_queue_head node_changed;

// A read-only file. False if the name is taken.
bool add_text_file(kernfs_node& dir, const std::string& name, std::function<std::string()> text);

// Has `show` fill a page, as sysfs promises it.
int show_page(std::string& text, const std::function<ssize_t(char*)>& show);

}  // namespace drydock
