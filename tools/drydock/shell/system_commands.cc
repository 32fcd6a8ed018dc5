// Commands about processes, time, memory, the kernel's log and mounts.
#include <algorithm>

#include "kernel/lib/printk.h"
#include "kernel/mm/usage.h"
#include "kernel/process/process.h"
#include "kernel/time/time.h"
#include "linux/io.h"
#include "tools/drydock/host/text.h"
#include "tools/drydock/shell/command.h"

namespace drydock::shell {
namespace {

int sleep_command(const Words& words) {
  const std::string text = Options(words, "", 1, 1).operands[0];
  const std::chrono::seconds unit = text.ends_with('h') ? 3600s : text.ends_with('m') ? 60s : 1s;
  const bool has_unit = unit != 1s || text.ends_with('s');
  const std::optional<Time> time = parse_time(text.substr(0, text.size() - has_unit), unit);
  if (!time) throw Error(fmt::format("invalid time '{}'", text));
  sleep_for(*time, TASK_INTERRUPTIBLE);
  return 0;
}

int kill_command(const Words& words) {
  const std::map<std::string, int> named{{"-HUP", SIGHUP},   {"-INT", SIGINT},
                                         {"-KILL", SIGKILL}, {"-USR1", SIGUSR1},
                                         {"-USR2", SIGUSR2}, {"-TERM", SIGTERM}};
  const bool chosen = !words.empty() && words[0].starts_with('-');
  if (words.size() <= chosen) throw UsageError();
  const int signal = !chosen ? SIGTERM
                     : named.contains(words[0])
                         ? named.at(words[0])
                         : static_cast<int>(parse_number(words[0].substr(1)));
  return for_each({words.begin() + chosen, words.end()}, [signal](const std::string& pid) {
    check(sys_kill(static_cast<pid_t>(parse_number(pid)), signal), "can't kill pid " + pid);
  });
}

int ps(const Words& words) {
  const Options none(words, "", 0, 0);
  std::string text = "  PID  PPID    VSZ STAT COMMAND\n";
  for (const task_struct* task : all_tasks()) {
    const std::string name =
        task->flags & PF_KTHREAD ? fmt::format("[{}]", task->comm) : task->comm;
    text += fmt::format("{:5} {:5} {:6} {:4} {}\n", task->pid, task->parent->pid,
                        task->mm ? task->mm->total_vm * PAGE_SIZE / 1024 : 0,
                        task_state_to_char(task), name);
  }
  print(text);
  return 0;
}

int free_command(const Words& words) {
  const Options options(words, "km", 0, 0);
  const auto scaled = [&](unsigned long pages) {
    return pages * PAGE_SIZE >> (options.has('m') ? 20 : 10);
  };
  print(fmt::format("{:>19}{:>12}{:>12}{:>12}\nMem:{:15}{:12}{:12}{:12}\n", "total", "used", "free",
                    "buff/cache", scaled(total_pages()),
                    scaled(total_pages() - nr_free_pages() - cached_pages()),
                    scaled(nr_free_pages()), scaled(cached_pages())));
  return 0;
}

int dmesg(const Words& words) {
  const Options options(words, "cCtn:", 0, 0);
  if (options.has('n')) {
    set_console_level(static_cast<int>(options.number('n', 0)));
    return 0;
  }
  std::string text;
  for (const LogLine& line : log_buffer()) {
    text += (options.has('t') ? line.text : line.with_time()) + "\n";
  }
  if (options.has('c') || options.has('C')) log_buffer().clear();
  if (!options.has('C')) print(text);
  return 0;
}

int devmem(const Words& words) {
  const Words operands = Options(words, "", 1, 3).operands;
  const uint64_t address = parse_number(operands[0]);
  const uint64_t bits = operands.size() > 1 ? parse_number(operands[1]) : 32;
  const uint64_t value = operands.size() > 2 ? parse_number(operands[2]) : 0;
  if (address > U32_MAX || (bits != 8 && bits != 16 && bits != 32) || value >> bits)
    throw UsageError();
  void* mapped = ioremap(address, bits / 8);
  if (!mapped) throw Error(fmt::format("can't map {:#x}", address));
  std::string text;
  if (operands.size() > 2) {
    bits == 8 ? writeb(value, mapped) : bits == 16 ? writew(value, mapped) : writel(value, mapped);
  } else {
    text = fmt::format("0x{:0{}X}\n",
                       bits == 8    ? readb(mapped)
                       : bits == 16 ? readw(mapped)
                                    : readl(mapped),
                       bits / 4);
  }
  iounmap(mapped);
  print(text);
  return 0;
}

void apply_option(MountRequest& request, const std::string& option) {
  if (option == "ro" || option == "rw") {
    request.read_only = option == "ro";
  } else if (option == "bind" || option == "remount") {
    (option == "bind" ? request.bind : request.remount) = true;
  } else if (option != "defaults") {
    request.options += (request.options.empty() ? "" : ",") + option;
  }
}

int mount_command(const Words& given) {
  if (given.empty()) {
    filter_lines(File("/proc/mounts").fd, [](std::string_view line, std::string& output) {
      const Words fields = split(line, " ");
      output += fmt::format("{} on {} type {} ({})\n", fields.at(0), fields.at(1), fields.at(2),
                            fields.at(3));
      return true;
    });
    return 0;
  }
  Words words = given;
  std::ranges::replace(words, std::string("--bind"), std::string("-obind"));
  const Options options(words, "t:o:r", 1, 2);
  MountRequest request{.source = options.operands.front(),
                       .target = options.operands.back(),
                       .type = options.text('t', "vfat"),
                       .read_only = options.has('r')};
  for (const std::string& list : options.all('o')) {
    for (const std::string& option : split(list, ",")) apply_option(request, option);
  }
  if (options.operands.size() < 2 && !request.remount) throw UsageError();
  check(sys_mount(request),
        fmt::format("mounting {} on {} failed", request.source, request.target));
  return 0;
}

int umount_command(const Words& words) {
  return for_each(Options(words, "", 1).operands, [](const std::string& name) {
    Path place;
    const bool is_mounted =
        !walk_path(name, Links::kFollow, place) && place.dentry == place.mnt->mnt_root;
    const std::string target = is_mounted ? path_text(place) : name;
    place = {};
    check(sys_umount(target), "can't unmount " + target);
  });
}

int help(const Words& /*words*/) {
  print(
      "Syntax: 'quotes' \"quotes\" ; && || | > >> < 2> 2>&1 & $? $! # comment\n"
      "cd [DIRECTORY]\nexec REDIRECTION...\nexit [STATUS]\nset -e|+e\nwait [PID...]\n");
  for (const auto& [name, program] : programs())
    print(fmt::format("{}{}{}\n", name, *program->usage ? " " : "", program->usage));
  return 0;
}

const Program kTrue("true", "", [](const Words&) { return 0; });
const Program kFalse("false", "", [](const Words&) { return 1; });
const Program kSleep("sleep", "SECONDS", sleep_command);
const Program kKill("kill", "[-SIGNAL] PID...", kill_command);
const Program kPs("ps", "", ps);
const Program kFree("free", "[-km]", free_command);
const Program kDmesg("dmesg", "[-cCt] [-n LEVEL]", dmesg);
const Program kDevmem("devmem", "ADDRESS [8|16|32 [VALUE]]", devmem);
const Program kMount("mount", "[-r] [-t TYPE] [-o ro,rw,bind,remount] [[SOURCE] DIRECTORY]",
                     mount_command);
const Program kUmount("umount", "DIRECTORY...", umount_command);
const Program kSync("sync", "",
                    [](const Words&) { return static_cast<int>(check(sys_sync(), "can't sync")); });
const Program kHelp("help", "", help);

}  // namespace
}  // namespace drydock::shell
