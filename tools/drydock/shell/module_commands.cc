// Commands about modules and the kernel's log.
#include <fmt/format.h>

#include "kernel/lib/printk.h"
#include "kernel/module/loader.h"
#include "soc/error.h"
#include "tools/drydock/build/cache.h"
#include "tools/drydock/shell/command.h"

namespace drydock::shell {
namespace {

// The host's dynamic linker needs a host file, and the checkers read source lines from it later.
ModuleFile copy_out(const std::string& name) {
  std::string bytes;
  const File input(name);
  for (std::string block; !(block = read_some(input.fd)).empty(); bytes += block) {
    if (bytes.size() > 64 << 20) throw Error(name + " is too large to be a module");
  }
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
  check(load_module(copy_out(words[0]), {words.begin() + 1, words.end()}),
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

const Program kInsmod("insmod", "FILE [NAME=VALUE...]", insmod);
const Program kRmmod("rmmod", "MODULE...", rmmod);
const Program kLsmod("lsmod", "", lsmod);
const Program kDmesg("dmesg", "[-cCt] [-n LEVEL]", dmesg);

}  // namespace
}  // namespace drydock::shell
