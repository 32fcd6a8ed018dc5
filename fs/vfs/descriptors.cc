// A process's table of open files, and its working directory.
#include <sched.h>

#include <algorithm>

#include "fs/syscalls.h"
#include "kernel/core/cpu.h"
#include "kernel/process/process.h"
#include "kernel/vm/vm.h"

namespace drydock {
namespace {

// Pipes and sockets keep their bytes in the host's memory, which this bounds.
constexpr size_t kMostOpenFiles = 8192;

fs_struct kernel_fs;

bool is_descriptor(int fd) { return fd >= 0 && fd < NR_OPEN_DEFAULT; }

bool is_allowed(int fd) { return is_descriptor(fd) && std::cmp_less(fd, limit_of(RLIMIT_NOFILE)); }

files_struct* copy_files(const files_struct* original) {
  auto* copy = original ? new files_struct(*original) : new files_struct{};
  copy->count = 0;
  for (file* each : copy->fd_array) {
    if (each) get_file(each);
  }
  return copy;
}

fs_struct* copy_fs(const fs_struct& original) {
  path_get(&original.root);
  path_get(&original.pwd);
  return new fs_struct{original.root, original.pwd, original.umask};
}

void inherit(const task_struct& parent, task_struct& child, unsigned long clone_flags) {
  child.files = clone_flags & CLONE_FILES ? parent.files : copy_files(parent.files);
  ++child.files->count;
  child.fs = clone_flags & CLONE_FS ? parent.fs : copy_fs(parent.fs ? *parent.fs : kernel_fs);
  ++child.fs->users;
}

void release(task_struct& task) {
  if (!--task.files->count) {
    for (file*& each : task.files->fd_array) {
      if (each) filp_close(std::exchange(each, nullptr), task.files);
    }
    delete task.files;
  }
  task.files = nullptr;
  fs_struct* fs = std::exchange(task.fs, nullptr);
  if (--fs->users) return;
  path_put(&fs->root);
  path_put(&fs->pwd);
  delete fs;
}

}  // namespace

void init_file_tables() {
  const path root{root_mount(), root_mount()->mnt_root};
  kernel_fs = {root, root, 022};
  file_hooks = {inherit, release};
  release_mapped_file = fput;
}

const fs_struct& current_fs() { return cpu.current->fs ? *cpu.current->fs : kernel_fs; }

file* fget(unsigned fd) {
  const files_struct* files = cpu.current->files;
  return files && fd < NR_OPEN_DEFAULT && files->fd_array[fd] ? get_file(files->fd_array[fd])
                                                              : nullptr;
}

int install_file(file* opened, int flags, int lowest) {
  files_struct& files = *cpu.current->files;
  const auto fd =
      std::find(files.fd_array + lowest, std::end(files.fd_array), nullptr) - files.fd_array;
  const bool is_full = !is_allowed(static_cast<int>(fd));
  if (is_full || (opened->f_count == 1 && open_file_count() > kMostOpenFiles)) {
    fput(opened);
    return is_full ? -EMFILE : -ENFILE;
  }
  files.fd_array[fd] = opened;
  files.close_on_exec[fd] = flags & O_CLOEXEC;
  return static_cast<int>(fd);
}

void close_files_on_exec() {
  for (int fd = 0; fd < NR_OPEN_DEFAULT; ++fd) {
    if (cpu.current->files->close_on_exec[fd]) sys_close(fd);
  }
}

int sys_close(int fd) {
  files_struct* files = cpu.current->files;
  file* closed = is_descriptor(fd) ? std::exchange(files->fd_array[fd], nullptr) : nullptr;
  const int error = closed ? filp_close(closed, files) : -EBADF;
  return error == -ERESTARTSYS ? -EINTR : error;  // It is closed, so it cannot be closed again.
}

int sys_dup(int fd) {
  file* opened = fget(fd);
  return opened ? install_file(opened) : -EBADF;
}

int sys_dup2(int fd, int copy) {
  FileRef opened(fget(fd));
  if (opened && fd == copy) return copy;
  if (!opened || !is_allowed(copy)) return -EBADF;
  files_struct* files = cpu.current->files;
  files->close_on_exec[copy] = false;
  if (file* replaced = std::exchange(files->fd_array[copy], opened.release()))
    filp_close(replaced, files);
  return copy;
}

}  // namespace drydock
