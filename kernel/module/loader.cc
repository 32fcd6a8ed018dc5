#include "kernel/module/loader.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "kernel/core/events.h"
#include "kernel/model/model.h"
#include "linux/mm.h"

namespace drydock {
namespace {

std::list<LoadedModule> modules;

std::map<std::string, const LoadedModule*> exports;

module* exporter_of(const std::string& symbol) {
  const auto found = exports.find(symbol);
  return found != exports.end() && found->second->self->state == MODULE_STATE_LIVE
             ? found->second->self
             : nullptr;
}

// The dynamic linker would happily take a missing name from the host's libraries, so look first.
int resolve_imports(LoadedModule& loading, const std::string& name) {
  int error = 0;
  for (const ModuleFile::Symbol& symbol : loading.file.symbols()) {
    if (symbol.defined || symbol.weak) continue;
    const bool from_module = symbol.name.starts_with(kModuleSymbolPrefix);
    const std::string wanted = symbol.plain_name();
    module* exporter = exporter_of(wanted);
    if (exporter && !std::ranges::count(loading.uses, exporter)) loading.uses.push_back(exporter);
    if (from_module ? exporter != nullptr : kernel_exports(wanted)) continue;
    pr_err("%s: Unknown symbol %s: not provided by drydock or by a loaded module\n", name.c_str(),
           wanted.c_str());
    error = -ENOENT;
  }
  return error;
}

int check_exports(const ModuleFile& file, const std::string& name) {
  for (const std::string& symbol : file.all_info("export")) {
    const module* other = exporter_of(symbol);
    if (!other) continue;
    pr_err("%s: exports duplicate symbol %s (owned by %s)\n", name.c_str(), symbol.c_str(),
           other->name);
    return -ENOEXEC;
  }
  return 0;
}

int map(LoadedModule& loading) {
  // With no slash in the path, dlopen() would search the host's library folders.
  loading.handle =
      dlopen(std::filesystem::absolute(loading.file.path()).c_str(), RTLD_NOW | RTLD_GLOBAL);
  loading.self =
      loading.handle ? static_cast<module*>(dlsym(loading.handle, "__this_module")) : nullptr;
  Dl_info place{};
  if (!loading.self || !dladdr(loading.self, &place)) {
    pr_err("%s\n", dlerror());
    return -ENOEXEC;
  }
  loading.base = reinterpret_cast<uintptr_t>(place.dli_fbase);
  return 0;
}

void discard(const LoadedModule& gone) {
  free_parameters(*gone.self);
  notify(event::ModuleUnloading{gone.self});
  std::ranges::for_each(gone.uses, module_put);
  std::erase_if(exports, [&gone](const auto& each) { return each.second == &gone; });
  dlclose(gone.handle);
  modules.remove_if([address = &gone](const LoadedModule& each) { return &each == address; });
}

}  // namespace

int load_module(ModuleFile file, const std::vector<std::string>& parameters) {
  const std::string name = file.info("name");
  if (find_module(name)) return -EEXIST;
  LoadedModule loading{std::move(file)};
  if (const int error = resolve_imports(loading, name)) return error;
  if (const int error = check_exports(loading.file, name)) return error;
  if (const int error = map(loading)) return error;

  const LoadedModule& loaded = modules.emplace_back(std::move(loading));
  std::ranges::for_each(loaded.uses, __module_get);
  module& self = *loaded.self;
  self.state = MODULE_STATE_COMING;
  notify(event::ModuleLoading{&self});
  int error = set_parameters(self, parameters);
  if (!error) publish_parameters(self);
  if (!error && self.init) error = std::min(self.init(), 0);
  if (error) {
    discard(loaded);
    return error;
  }
  self.state = MODULE_STATE_LIVE;
  for (const std::string& symbol : loaded.file.all_info("export")) exports[symbol] = &loaded;
  wait_for_device_probe();
  return 0;
}

int unload_module(std::string_view name) {
  const LoadedModule* loaded = find_module(name);
  if (!loaded) return -ENOENT;
  module& self = *loaded->self;
  if (self.refcnt) return -EWOULDBLOCK;
  if (self.state != MODULE_STATE_LIVE || (self.init && !self.exit)) return -EBUSY;
  self.state = MODULE_STATE_GOING;
  if (self.exit) self.exit();
  discard(*loaded);
  return 0;
}

void* exported_by_module(const char* symbol) {
  return exporter_of(symbol) ? dlsym(exports.at(symbol)->handle,
                                     (std::string(kModuleSymbolPrefix) + symbol).c_str())
                             : nullptr;
}

const std::list<LoadedModule>& loaded_modules() { return modules; }

const LoadedModule* find_module(std::string_view name) {
  std::string wanted(name);
  std::ranges::replace(wanted, '-', '_');
  const auto found = std::ranges::find_if(
      modules, [&](const LoadedModule& each) { return each.self->name == wanted; });
  return found == modules.end() ? nullptr : &*found;
}

const LoadedModule* module_containing(const void* address) {
  dl_find_object object{};
  if (_dl_find_object(const_cast<void*>(address), &object)) return nullptr;
  const auto found = std::ranges::find(modules, reinterpret_cast<uintptr_t>(object.dlfo_map_start),
                                       &LoadedModule::base);
  return found == modules.end() ? nullptr : &*found;
}

size_t size_of(const LoadedModule& loaded) {
  dl_find_object object{};
  _dl_find_object(loaded.self, &object);
  return PAGE_ALIGN(reinterpret_cast<uintptr_t>(object.dlfo_map_end) - loaded.base);
}

std::vector<std::string> users_of(const LoadedModule& loaded) {
  std::vector<std::string> names;
  for (const LoadedModule& each : modules) {
    if (std::ranges::count(each.uses, loaded.self)) names.insert(names.begin(), each.self->name);
  }
  return names;
}

std::optional<std::string> symbol_text(const void* address, bool offset) {
  const LoadedModule* owner = module_containing(address);
  if (!owner) {
    // Offsets in the simulator's own code would depend on its compiler.
    Dl_info place{};
    return dladdr(address, &place) && place.dli_sname ? std::optional(place.dli_sname)
                                                      : std::nullopt;
  }
  const uintptr_t wanted = reinterpret_cast<uintptr_t>(address) - owner->base;
  for (const ModuleFile::Symbol& symbol : owner->file.symbols(true)) {
    if (wanted - symbol.address >= symbol.size) continue;
    const std::string within =
        offset ? fmt::format("+{:#x}/{:#x}", wanted - symbol.address, symbol.size) : "";
    return fmt::format("{}{} [{}]", symbol.name, within, owner->self->name);
  }
  return std::nullopt;
}

bool try_module_get(module* module) {
  if (module && module->state == MODULE_STATE_GOING) return false;
  __module_get(module);
  return true;
}

void __module_get(module* module) {
  if (module) ++module->refcnt;
}

void module_put(module* module) {
  if (module && !WARN(!module->refcnt, "module_put() of %s, which nobody holds", module->name))
    --module->refcnt;
}

}  // namespace drydock
