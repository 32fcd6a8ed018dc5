// Loading and unloading modules. A module is a shared object, so a debugger sees it as it would any
// library, and unloading it discards its globals.
#pragma once

#include <list>

#include "kernel/module/module_file.h"
#include "linux/module.h"

namespace drydock {

struct LoadedModule {
  ModuleFile file;
  void* handle = nullptr;
  uintptr_t base = 0;
  module* self = nullptr;
  std::vector<module*> uses;  // Those whose exports it imports.
};

// Loads a module and runs its init function. `parameters` are of the form name=value.
// Returns 0 or a negative errno, having logged why.
int load_module(ModuleFile file, const std::vector<std::string>& parameters = {});
int unload_module(std::string_view name);

// In the order of loading.
const std::list<LoadedModule>& loaded_modules();
const LoadedModule* find_module(std::string_view name);
const LoadedModule* module_containing(const void* address);

// The bytes that it occupies, and the names of the modules that use its exports.
size_t size_of(const LoadedModule& loaded);
std::vector<std::string> users_of(const LoadedModule& loaded);

// "name [module]", or with `offset` "name+0x10/0x40 [module]".
std::optional<std::string> symbol_text(const void* address, bool offset);

// For the loader.
int set_parameters(const module& owner, const std::vector<std::string>& parameters);
// Makes its directory in /sys/module.
void publish_parameters(const module& owner);
void free_parameters(const module& owner);

// What a loaded module exports under this name, or null.
void* exported_by_module(const char* symbol);

// A function of a built-in library calls this first, so that a module can take the library's place.
template <class Function>
Function* override_of(Function& /*built_in*/, const char* name) {
  return reinterpret_cast<Function*>(exported_by_module(name));
}

}  // namespace drydock
