#include "kernel/check/site.h"

#include <dlfcn.h>

#include <map>

#include "kernel/module/loader.h"

// The linker defines these.
extern "C" [[gnu::visibility("hidden")]] const char __executable_start, __etext;

namespace drydock {

const std::string_view kKernelCode(&__executable_start, &__etext - &__executable_start);

bool Site::is_in(const module* owner) const {
  const LoadedModule* loaded = inner ? module_containing(inner) : nullptr;
  return loaded && loaded->self == owner;
}

std::string_view Site::function_called() const {
  // dladdr() reads the whole symbol table.
  static std::map<const char*, std::string_view> names;
  const auto [name, is_new] = names.try_emplace(entry);
  Dl_info place{};
  if (is_new && entry && dladdr(entry - 1, &place) && place.dli_sname)
    name->second = place.dli_sname;
  return name->second;
}

}  // namespace drydock
