// /proc/PID.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "fs/nodefs.h"
#include "fs/procfs.h"
#include "fs/vfs.h"
#include "kernel/core/entries.h"
#include "kernel/user/user.h"
#include "kernel/vm/page_table.h"
#include "kernel/vm/vm.h"

namespace drydock {
namespace {

constexpr unsigned long kKibPerPage = PAGE_SIZE / 1024;

// A process goes on after its first thread has ended.
const task_struct* find_running(pid_t pid) {
  const task_struct* task = find_task(pid);
  return task && task->exit_state && !task->signal->threads.empty() ? task->signal->threads[0]
                                                                    : task;
}

const signal_struct& process_of(const task_struct& task) {
  static const signal_struct kKernelThread{.leader = &init_task};
  return task.signal ? *task.signal : kKernelThread;
}

// What stands in for a first thread that has ended has that one's number.
pid_t shown_pid(const task_struct& task) {
  return task.signal && task.signal->leader->exit_state && !task.exit_state &&
                 &task == task.signal->threads.front()
             ? task.tgid
             : task.pid;
}

std::string status(const task_struct& task) {
  const std::map<char, const char*> meanings{{'R', "running"},    {'S', "sleeping"},
                                             {'D', "disk sleep"}, {'T', "stopped"},
                                             {'Z', "zombie"},     {'I', "idle"}};
  const char state = task_state_to_char(&task);
  std::string text = fmt::format(
      "Name:\t{}\nState:\t{} "
      "({})\nTgid:\t{}\nPid:\t{}\nPPid:\t{}\nUid:\t0\t0\t0\t0\nGid:\t0\t0\t0\t0\nKthread:\t{:d}\n",
      task.comm, state, meanings.at(state), task.tgid, shown_pid(task),
      process_of(task).leader->parent->pid, (task.flags & PF_KTHREAD) != 0);
  if (task.mm)
    text += fmt::format("VmSize:\t{:8} kB\nVmRSS:\t{:8} kB\n", task.mm->total_vm * kKibPerPage,
                        task.mm->rss * kKibPerPage);
  return text + fmt::format("Threads:\t{}\nSigPnd:\t{:016x}\nSigBlk:\t{:016x}\n",
                            std::max<size_t>(process_of(task).threads.size(), 1),
                            task.pending_signals, task.blocked_signals);
}

// The fields are those of proc(5). The ones that mean nothing here are 0.
std::string statistics(const task_struct& task) {
  constexpr int kLaterFields = 27;
  const signal_struct& process = process_of(task);
  std::string text = fmt::format(
      "{} ({}) {} {} {} {} 0 -1 {} {} {} {} {} {} 0 {} 0 {} {} {} 0 {} {} {} {}", shown_pid(task),
      task.comm, task_state_to_char(&task), process.leader->parent->pid, process.group,
      process.session, task.flags, process.own.minor_faults, process.children.minor_faults,
      process.own.major_faults, process.children.major_faults, process.own.user / kClockTick,
      process.children.user / kClockTick, task.prio - MAX_RT_PRIO + task.nice, task.nice,
      std::max<size_t>(process.threads.size(), 1), process.started / kClockTick,
      task.mm ? task.mm->total_vm * PAGE_SIZE : 0, task.mm ? task.mm->rss : 0, U32_MAX);
  for (int i = 0; i < kLaterFields; ++i) text += " 0";
  return text + "\n";
}

std::string maps(const task_struct& task) {
  std::string text;
  if (!task.mm) return text;
  for (const vm_area_struct& area : entries<&vm_area_struct::vm_node>(task.mm->mmap)) {
    const auto letter = [&](vm_flags_t flag, const char* letters) {
      return letters[!(area.vm_flags & flag)];
    };
    const inode* node = area.vm_file ? area.vm_file->f_inode : nullptr;
    const std::string line =
        fmt::format("{:08x}-{:08x} {}{}{}{} {:08x} 00:{:02x} {} ", area.vm_start, area.vm_end,
                    letter(VM_READ, "r-"), letter(VM_WRITE, "w-"), letter(VM_EXEC, "x-"),
                    letter(VM_MAYSHARE, "sp"), node ? area.vm_pgoff * PAGE_SIZE : 0,
                    node ? node->i_sb->s_dev : 0, node ? node->i_ino : 0);
    const std::string name = name_of_area(area);
    text += name.empty() ? line + "\n" : fmt::format("{:49}{}\n", line, name);
  }
  return text;
}

template <auto kStart, auto kEnd>
std::string strings_on_stack(const task_struct& task) {
  std::string text;
  if (!task.mm) return text;
  const AddressSpace::Image& image = space_of(*task.mm).image;
  for (unsigned long address = image.*kStart; address < image.*kEnd; ++address) {
    const uint8_t* page = bytes_of(get_pte(*task.mm, address));
    text += page ? static_cast<char>(page[offset_in_page(address)]) : '\0';
  }
  return text;
}

std::string name_of_file(const file* opened) {
  if (!opened) return "";
  const inode& node = *opened->f_inode;
  if (!IS_ROOT(opened->f_path.dentry) || S_ISDIR(node.i_mode)) return path_text(opened->f_path);
  return fmt::format("{}:[{}]",
                     S_ISFIFO(node.i_mode)   ? "pipe"
                     : S_ISSOCK(node.i_mode) ? "socket"
                                             : "anon_inode",
                     node.i_ino);
}

// A link whose text is empty does not exist.
void add_task_file(kernfs_node& dir, const std::string& name, umode_t mode, pid_t pid,
                   const std::function<std::string(const task_struct&)>& describe) {
  kernfs_node* added = dir.add(name, mode);
  if (!added) return;
  added->show = [=](std::string& text) {
    const task_struct* task = find_running(pid);
    if (task) text = describe(*task);
    return !task ? -ESRCH : S_ISLNK(mode) && text.empty() ? -ENOENT : 0;
  };
}

// The data of a link in fd/. No other link in /proc has any.
struct DescriptorLink {
  pid_t pid;
  int fd;

  const file* target() const {
    const task_struct* task = find_running(pid);
    return task && task->files ? task->files->fd_array[fd] : nullptr;
  }
};

void refresh_descriptors(kernfs_node& dir, pid_t pid) {
  for (int fd = 0; fd < NR_OPEN_DEFAULT; ++fd) {
    const DescriptorLink link{pid, fd};
    const std::string name = std::to_string(fd);
    if (!link.target()) {
      dir.remove(name);
    } else if (!dir.find(name)) {
      add_task_file(dir, name, S_IFLNK | 0700, pid,
                    [link](const task_struct&) { return name_of_file(link.target()); });
      dir.find(name)->data = std::make_shared<DescriptorLink>(link);
    }
  }
}

void fill_task_directory(kernfs_node& dir, pid_t pid) {
  using Image = AddressSpace::Image;
  constexpr umode_t kFile = S_IFREG | 0444, kLink = S_IFLNK | 0777;
  if (!dir.children.empty()) return;
  add_task_file(dir, "cmdline", kFile, pid,
                strings_on_stack<&Image::arguments, &Image::environment>);
  add_task_file(dir, "environ", kFile, pid,
                strings_on_stack<&Image::environment, &Image::environment_end>);
  add_task_file(dir, "comm", kFile, pid,
                [](const task_struct& task) { return std::string(task.comm) + "\n"; });
  add_task_file(dir, "maps", kFile, pid, maps);
  add_task_file(dir, "stat", kFile, pid, statistics);
  add_task_file(dir, "status", kFile, pid, status);
  add_task_file(dir, "cwd", kLink, pid,
                [](const task_struct& task) { return task.fs ? path_text(task.fs->pwd) : ""; });
  add_task_file(dir, "root", kLink, pid,
                [](const task_struct& task) { return task.fs ? path_text(task.fs->root) : ""; });
  add_task_file(dir, "mounts", kFile, pid, [](const task_struct&) { return mount_table(); });
  add_task_file(dir, "exe", kLink, pid, [](const task_struct& task) {
    return name_of_file(task.mm ? space_of(*task.mm).image.executable : nullptr);
  });
  dir.add("fd", S_IFDIR | 0500)->refresh = [pid](kernfs_node& own) {
    refresh_descriptors(own, pid);
  };
}

void refresh_threads(kernfs_node& dir, pid_t pid) {
  std::set<std::string> names{std::to_string(pid)};
  if (const task_struct* leader = find_task(pid)) {
    for (const task_struct* thread : process_of(*leader).threads)
      names.insert(std::to_string(thread->pid));
  }
  std::vector<std::string> gone;
  for (const auto& [name, child] : dir.children) {
    if (!names.erase(name)) gone.push_back(name);
  }
  for (const std::string& name : gone) dir.remove(name);
  for (const std::string& name : names) {
    if (kernfs_node* added = dir.add(name, S_IFDIR | 0555))
      added->refresh = [](kernfs_node& own) { fill_task_directory(own, std::stoi(own.name)); };
  }
}

void fill_process_directory(kernfs_node& dir, pid_t pid) {
  fill_task_directory(dir, pid);
  if (kernfs_node* threads = dir.add("task", S_IFDIR | 0555))
    threads->refresh = [pid](kernfs_node& own) { refresh_threads(own, pid); };
}

void refresh_tasks(kernfs_node& root) {
  static std::vector<pid_t> shown;
  std::vector<pid_t> pids;
  for (const task_struct* task : all_tasks()) {
    if (task->pid == task->tgid) pids.push_back(task->pid);
  }
  if (pids == shown) return;
  for (const pid_t pid : std::exchange(shown, pids)) {
    if (!std::ranges::binary_search(pids, pid)) root.remove(std::to_string(pid));
  }
  for (const pid_t pid : pids) {
    if (kernfs_node* dir = root.add(std::to_string(pid), S_IFDIR | 0555))
      dir->refresh = [pid](kernfs_node& own) { fill_process_directory(own, pid); };
  }
}

}  // namespace

std::string name_of_area(const vm_area_struct& area) {
  const AddressSpace& space = space_of(*area.vm_mm);
  const auto holds = [&area](unsigned long address) {
    return address >= area.vm_start && address < area.vm_end;
  };
  if (area.vm_file) return path_text(area.vm_file->f_path);
  if (area.vm_start < space.brk && area.vm_end > space.start_brk) return "[heap]";
  return holds(space.image.stack) ? "[stack]" : holds(space.image.signal_page) ? "[sigpage]" : "";
}

const file* file_behind_link(const inode& link) {
  const void* data = link.i_sb->s_type == &proc_type ? node_of(link).data.get() : nullptr;
  return data ? static_cast<const DescriptorLink*>(data)->target() : nullptr;
}

void init_task_files() {
  proc_root().refresh = refresh_tasks;
  proc_root().add("self", S_IFLNK | 0777)->show = [](std::string& text) {
    text = std::to_string(cpu.current->tgid);
    return 0;
  };
}

}  // namespace drydock
