// Finding out what a file is and whether it can run, up to the point of no return.
#include "fs/exec/exec.h"

#include "fs/devices/terminal.h"
#include "fs/syscalls.h"
#include "kernel/user/calls.h"
#include "kernel/vm/vm.h"
#include "soc/error.h"

namespace drydock {
namespace {

constexpr int kMostScripts = 4;
constexpr size_t kLongestScriptLine = 256;
constexpr size_t kLongestArgument = 32 * PAGE_SIZE;
constexpr size_t kMostArgumentBytes = kStackSize / 4;

int open_executable(const std::string& name, FileRef& opened, std::string& start) {
  Path place;
  if (const int error = walk_path(name, Links::kFollow, place)) return error;
  if (!S_ISREG(place.node().i_mode) || !(place.node().i_mode & S_IXUGO)) return -EACCES;
  file* made = open_path(place, O_RDONLY);
  if (IS_ERR(made)) return PTR_ERR_OR_ZERO(made);
  opened.reset(made);
  start.resize(std::min<loff_t>(kElfStartSize, made->f_inode->i_size));
  loff_t pos = 0;
  return kernel_read(made, start.data(), start.size(), &pos) == std::ssize(start) ? 0 : -EIO;
}

int parse(const std::string& start, Executable& program, std::string& why) {
  try {
    program.elf = parse_elf({reinterpret_cast<const u8*>(start.data()), start.size()},
                            program.opened->f_inode->i_size, TASK_SIZE - 2 * kStackSize);
    return 0;
  } catch (const InputError& error) {
    why = error.what();
    return -ENOEXEC;
  }
}

// "#!INTERPRETER ARGUMENT" puts both, and the script's name, in place of the first argument.
bool follow_script(std::string_view line, std::string& name, std::vector<std::string>& arguments) {
  const auto trimmed = [](std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
  };
  line = trimmed(line.substr(2, std::min(line.find('\n'), kLongestScriptLine) - 2));
  const std::string_view interpreter = line.substr(0, line.find_first_of(" \t"));
  const std::string_view option = trimmed(line.substr(interpreter.size()));
  arguments[0] = std::exchange(name, interpreter);
  if (!option.empty()) arguments.emplace(arguments.begin(), option);
  arguments.insert(arguments.begin(), name);
  return !name.empty();
}

std::string blame_interpreter(const std::string& name, int error, const std::string& why) {
  if (name.ends_with('\r')) return "its lines end in CRLF, so it names no interpreter that exists";
  return "its interpreter " + name +
         (error == -ENOENT ? " is missing"
                           : " cannot run: " + (why.empty() ? std::strerror(-error) : why));
}

int find_program(ExecRequest& request, Executable& program, std::string& why) {
  std::string name = request.name, start;
  for (int scripts = 0; scripts <= kMostScripts; ++scripts) {
    int error = open_executable(name, program.opened, start);
    if (!error && start.starts_with("#!")) {
      if (follow_script(start, name, request.arguments)) continue;
      why = "its #! line names no interpreter";
      return -ENOEXEC;
    }
    if (!error) error = parse(start, program, why);
    if (start.starts_with("\xef\xbb\xbf#!")) why = "it has a byte-order mark before its #!";
    if (error && scripts) why = blame_interpreter(name, error, why);
    return error;
  }
  return -ELOOP;
}

int find_interpreter(const ElfProgram& program, Executable& interpreter, std::string& why) {
  std::string start;
  int error = open_executable(program.interpreter, interpreter.opened, start);
  if (!error && (parse(start, interpreter, why) || interpreter.elf.isa != program.isa))
    error = -ELIBBAD;
  if (error) why = blame_interpreter(program.interpreter, error, why);
  return error;
}

void forget_old_program(const std::string& name) {
  task_struct& self = *cpu.current;
  release_address_space();
  put_mm(std::exchange(self.mm, create_mm()));
  close_files_on_exec();
  self.signal->timers.clear();
  for (SignalAction& action : self.signal->actions)
    action = {action.handler == SignalAction::kIgnore ? SignalAction::kIgnore
                                                      : SignalAction::kDefault};
  std::ranges::fill(self.comm, '\0');
  name.copy(self.comm, TASK_COMM_LEN - 1, name.rfind('/') + 1);
}

std::vector<std::string> read_strings(const void* list, size_t& total) {
  std::vector<std::string> strings;
  UserFields fields(list);
  for (const char* each = nullptr; list && (each = fields.get_pointer());) {
    total += strings.emplace_back(read_user_string(each, kLongestArgument, E2BIG)).size() + 1 +
             sizeof each;
    if (total > kMostArgumentBytes) fail(E2BIG);
  }
  return strings;
}

long execve_call(const std::string& name, const void* arguments, const void* environment) {
  size_t total = 0;
  std::string why;
  const int error =
      sys_execve({name, read_strings(arguments, total), read_strings(environment, total)}, why);
  // Shells try every text file this way before they read it themselves.
  if (!why.empty() && !why.starts_with("it is neither"))
    pr_info("%s cannot run: %s\n", name.c_str(), why.c_str());
  return error;
}

const SystemCalls kCalls([] {
  return std::vector<SystemCall>{{"execve", 11, 221, execve_call, ".v"}};
});

}  // namespace

int sys_execve(ExecRequest request, std::string& why) {
  init_terminals();  // Only programs use them.
  if (request.arguments.empty()) request.arguments = {""};
  Executable program, interpreter;
  if (const int error = find_program(request, program, why)) return error;
  if (const int error = deny_writes(*program.opened)) return error;
  const bool is_dynamic = !program.elf.interpreter.empty();
  if (const int error = is_dynamic ? find_interpreter(program.elf, interpreter, why) : 0)
    return error;
  if (!end_other_threads()) return -EINTR;
  forget_old_program(request.name);
  if (load_image(program, is_dynamic ? &interpreter : nullptr, request)) return 0;
  pr_info("%s cannot run: it does not fit in memory\n", request.name.c_str());
  end_process(*cpu.current->signal, SIGSEGV);
  return -ENOMEM;
}

}  // namespace drydock
