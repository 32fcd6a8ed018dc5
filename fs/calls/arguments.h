// The kinds of argument that calls on files take. Each fails the call if it is not valid.
#pragma once

#include "fs/syscalls.h"
#include "kernel/user/calls.h"

namespace drydock {

// An open descriptor.
struct Descriptor {
  explicit Descriptor(int number) : fd(number), opened(checked_file(number), fput) {}
  explicit Descriptor(CallArguments& arguments) : Descriptor(arguments.take<int>()) {}

  file* operator->() const { return opened.get(); }

  int fd;
  std::shared_ptr<file> opened;

 private:
  static file* checked_file(int number) {
    file* found = fget(number);
    if (!found) fail(EBADF);
    return found;
  }
};

// A directory's descriptor, and a name from there.
struct NameAt {
  explicit NameAt(CallArguments& arguments) : NameAt(arguments.take<int>(), arguments) {}

  FileName name() const { return {text, start.dentry ? &start : nullptr}; }
  // `flags` may have AT_SYMLINK_NOFOLLOW and AT_EMPTY_PATH.
  Path find(unsigned flags = 0) const {
    if (text.empty() && flags & AT_EMPTY_PATH) return start.dentry ? start : Path(current_fs().pwd);
    Path found;
    checked(
        walk_path(name(), flags & AT_SYMLINK_NOFOLLOW ? Links::kKeepLast : Links::kFollow, found));
    return found;
  }

  std::string text;
  Path start;

 protected:
  NameAt(int fd, CallArguments& arguments) : text(arguments.take_name(fd != AT_FDCWD)) {
    if (fd != AT_FDCWD && !text.starts_with('/')) start = Path(Descriptor(fd)->f_path);
  }
};

// A name from the working directory.
struct Name : NameAt {
  explicit Name(CallArguments& arguments) : NameAt(AT_FDCWD, arguments) {}
};

}  // namespace drydock
