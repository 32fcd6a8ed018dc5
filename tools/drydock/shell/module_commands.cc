// Commands that load, unload and list modules.
#include <fmt/format.h>

#include "kernel/module/loader.h"
#include "tools/drydock/host/files.h"
#include "tools/drydock/shell/command.h"
#include "tools/drydock/shell/module_image.h"

namespace drydock::shell {
namespace {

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

const Program kInsmod("insmod", "FILE [NAME=VALUE...]", insmod);
const Program kRmmod("rmmod", "MODULE...", rmmod);
const Program kLsmod("lsmod", "", lsmod);

}  // namespace
}  // namespace drydock::shell
