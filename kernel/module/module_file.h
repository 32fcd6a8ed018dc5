// A module, or one of its objects, as an ELF file. Reading it runs none of its code.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

struct Elf;

namespace drydock {

// The linker's --wrap gives this prefix to what modules import from and export to each other, so
// that such a name can never bind to the host's libraries.
inline constexpr std::string_view kModuleSymbolPrefix = "__wrap_";

// Names the headers that this program was built with. A module must have been built with the same.
extern const char* const kHeadersVersion;

// Whether the kernel has this function or variable for modules.
bool kernel_exports(const std::string& symbol);

class ModuleFile {
 public:
  struct Symbol {
    std::string name;
    uint64_t address;
    uint64_t size;
    size_t section;
    bool defined;
    bool weak;

    // As the source spells it.
    std::string plain_name() const {
      return name.substr(name.starts_with(kModuleSymbolPrefix) ? kModuleSymbolPrefix.size() : 0);
    }
  };

  // Throws an InputError if it cannot be read or is not ELF.
  explicit ModuleFile(std::string path);

  // Throws an InputError, which says what to do, unless it is a module for this program.
  void check_loadable() const;

  const std::string& path() const { return path_; }
  Elf* elf() const { return elf_.get(); }

  // From MODULE_INFO(). The first gives one value, or "".
  std::string info(std::string_view key) const;
  std::vector<std::string> all_info(std::string_view key) const;

  // Its global symbols, or with `local` its static ones too.
  std::vector<Symbol> symbols(bool local = false) const;
  // The `compatible` strings of its MODULE_DEVICE_TABLE(of, ...). For an object, not a module.
  std::vector<std::string> device_tree_matches() const;

 private:
  std::string_view section_named(std::string_view name) const;

  std::string path_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_;
  std::string_view modinfo_;
};

}  // namespace drydock
