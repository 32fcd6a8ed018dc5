#include "tools/drydock/shell/module_image.h"

#include "soc/error.h"
#include "tools/drydock/build/cache.h"
#include "tools/drydock/shell/command.h"

namespace drydock::shell {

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

}  // namespace drydock::shell
