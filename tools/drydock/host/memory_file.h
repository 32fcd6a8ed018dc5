#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <string>

namespace drydock {

// For what a child writes. Unlike a pipe, it never makes the writer wait.
class MemoryFile {
 public:
  MemoryFile() = default;
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(fd_); }

  int fd() const { return fd_; }
  std::string contents() const {
    std::string text(lseek(fd_, 0, SEEK_END), '\0');
    text.resize(std::max<ssize_t>(pread(fd_, text.data(), text.size(), 0), 0));
    return text;
  }

 private:
  int fd_ = memfd_create("output", MFD_CLOEXEC);
};

}  // namespace drydock
