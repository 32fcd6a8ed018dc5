// Advisory locks on files.
#pragma once

#include <optional>

#include "linux/fs.h"

namespace drydock {

struct FileLock {
  enum Type : uint8_t { kShared, kExclusive, kUnlocked };  // As F_RDLCK, F_WRLCK and F_UNLCK.

  Type type;
  const void* owner;  // A table of descriptors, or an open file.
  pid_t pid;
  loff_t first = 0, last = LLONG_MAX;
  bool from_flock = false;  // These and fcntl()'s take no notice of each other.
};

// A lock of another owner that stands in the way.
std::optional<FileLock> find_conflict(const inode& node, const FileLock& wanted);

// Replaces what the owner holds in that range. Gives 0, -EAGAIN, -ERESTARTSYS, -EDEADLK or -ENOLCK.
int change_lock(const inode& node, const FileLock& wanted, bool waits);

void drop_locks(const inode& node, const void* owner);

}  // namespace drydock
