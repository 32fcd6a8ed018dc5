#include "kernel/check/site.h"

#include <dlfcn.h>

#include <map>

#include "kernel/module/loader.h"

namespace drydock {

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
