// Commands about modules and the kernel's log, and the system calls that do the same for programs.
#include <fmt/format.h>

#include "fs/calls/arguments.h"
#include "kernel/lib/printk.h"
#include "kernel/module/loader.h"
#include "soc/error.h"
#include "tools/drydock/build/cache.h"
#include "tools/drydock/shell/command.h"

namespace drydock::shell {
namespace {

constexpr size_t kLargestModule = 64 << 20;

// The host's dynamic linker needs a host file, and the checkers read source lines from it later.
ModuleFile copy_out(const std::string& bytes, const std::string& name) {
  if (bytes.size() > kLargestModule) throw Error(name + " is too large to be a module");
  Hash key;
  key.add(bytes);
  const std::string copy = cache_entry(key, ".ko");
  try {
    if (!use_cached(copy)) write_file(copy, bytes);
    ModuleFile module(copy);
    module.check_loadable();
    return module;
  } catch (const InputError& error) {
    const std::string_view why = error.what();
    throw Error(why.starts_with(copy) ? name + std::string(why.substr(copy.size()))
                                      : std::string(why));
  }
}

int insmod(const Words& words) {
  if (words.empty()) throw UsageError();
  const File input(words[0]);
  std::string bytes;
  for (std::string block; bytes.size() <= kLargestModule && !(block = read_some(input.fd)).empty();)
    bytes += block;
  check(load_module(copy_out(bytes, words[0]), {words.begin() + 1, words.end()}),
        fmt::format("can't insert '{}'", words[0]));
  return 0;
}

int rmmod(const Words& words) {
  return for_each(Options(words, "", 1).operands, [](const std::string& word) {
    const std::string name = fs::path(word).stem();
    check(unload_module(name), fmt::format("can't unload module '{}'", name));
  });
}

int lsmod(const Words& words) {
  const Options none(words, "", 0, 0);
  std::string text;
  for (const LoadedModule& each : loaded_modules()) {
    text.insert(0, fmt::format("{:19} {:8} {:2} {}\n", each.self->name, size_of(each),
                               each.self->refcnt, fmt::join(users_of(each), ",")));
  }
  print("Module                  Size  Used by\n" + text);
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
    if (!options.has('t'))
      text += fmt::format("[{:5}.{:06}] ", line.time / 1s, line.time % 1s / 1us);
    text += line.text + "\n";
  }
  if (options.has('c') || options.has('C')) log_buffer().clear();
  if (!options.has('C')) print(text);
  return 0;
}

// At spaces, except those within double quotes, which are dropped.
Words split_parameters(std::string_view text) {
  Words words(1);
  bool quoted = false;
  for (const char letter : text) {
    quoted ^= letter == '"';
    if (letter == ' ' && !quoted) {
      words.emplace_back();
    } else if (letter != '"') {
      words.back() += letter;
    }
  }
  std::erase(words, "");
  return words;
}

int load_for_program(const std::string& bytes, const std::string& name,
                     const std::string& parameters) {
  std::optional<ModuleFile> module;
  std::string why;
  try {
    module = copy_out(bytes, name);
  } catch (const Error& error) {
    why = error.what();
  }
  if (!module) pr_err("%s\n", why.c_str());
  return module ? load_module(std::move(*module), split_parameters(parameters)) : -ENOEXEC;
}

int init_module_call(const void* image, size_t size, const std::string& parameters) {
  if (size > kLargestModule) return -EFBIG;
  std::string bytes(size, '\0');
  read_user(bytes.data(), image, size);
  return load_for_program(bytes, "the module", parameters);
}

int finit_module_call(const Descriptor& input, const std::string& parameters) {
  std::string bytes(std::min<size_t>(input->f_inode->i_size, kLargestModule + 1), '\0');
  loff_t pos = 0;
  checked(kernel_read(input.opened.get(), bytes.data(), bytes.size(), &pos));
  return load_for_program(bytes, path_text(input->f_path), parameters);
}

const SystemCalls kCalls([] {
  return std::vector<SystemCall>{
      {"init_module", 128, 105, init_module_call},
      {"finit_module", 379, 273, finit_module_call},
      {"delete_module", 129, 106, +[](const std::string& name) { return unload_module(name); }}};
});

const Program kInsmod("insmod", "FILE [NAME=VALUE...]", insmod);
const Program kRmmod("rmmod", "MODULE...", rmmod);
const Program kLsmod("lsmod", "", lsmod);
const Program kDmesg("dmesg", "[-cCt] [-n LEVEL]", dmesg);

}  // namespace
}  // namespace drydock::shell
