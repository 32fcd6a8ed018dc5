// A process's table of open files, and its working directory.
#include <algorithm>

#include "fs/syscalls.h"
#include "kernel/core/cpu.h"
#include "kernel/process/process.h"
#include "kernel/vm/vm.h"

namespace drydock {
namespace {

fs_struct kernel_fs;

bool is_descriptor(int fd) { return fd >= 0 && fd < NR_OPEN_DEFAULT; }

void inherit(const task_struct& parent, task_struct& child) {
  child.files = parent.files ? new files_struct(*parent.files) : new files_struct{};
  for (file* each : child.files->fd_array) {
    if (each) get_file(each);
  }
  child.fs = new fs_struct(parent.fs ? *parent.fs : kernel_fs);
  path_get(&child.fs->root);
  path_get(&child.fs->pwd);
}

void release(task_struct& task) {
  for (file*& each : task.files->fd_array) {
    if (each) filp_close(std::exchange(each, nullptr), task.files);
  }
  delete std::exchange(task.files, nullptr);
  const std::unique_ptr<fs_struct> fs(std::exchange(task.fs, nullptr));
  path_put(&fs->root);
  path_put(&fs->pwd);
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

int install_file(file* opened) {
  auto& table = cpu.current->files->fd_array;
  file** slot = std::ranges::find(table, nullptr);
  if (slot == std::end(table)) {
    fput(opened);
    return -EMFILE;
  }
  *slot = opened;
  return static_cast<int>(slot - table);
}

int sys_close(int fd) {
  files_struct* files = cpu.current->files;
  file* closed = is_descriptor(fd) ? std::exchange(files->fd_array[fd], nullptr) : nullptr;
  return closed ? seen_by_process(filp_close(closed, files)) : -EBADF;
}

int sys_dup(int fd) {
  file* opened = fget(fd);
  return opened ? install_file(opened) : -EBADF;
}

int sys_dup2(int fd, int copy) {
  FileRef opened(fget(fd));
  if (!opened || !is_descriptor(copy)) return -EBADF;
  if (fd == copy) return copy;
  sys_close(copy);
  cpu.current->files->fd_array[copy] = opened.release();
  return copy;
}

}  // namespace drydock
