#include "kernel/module/module_file.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <gelf.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "kernel/check/findings.h"
#include "linux/mod_devicetable.h"
#include "soc/error.h"

// The linker puts these around the program's own image.
extern "C" const char __executable_start, _end;  // NOLINT(bugprone-reserved-identifier)

namespace drydock {
namespace {

// The part of linux/string.h that the host's C library supplies.
constexpr std::array<std::string_view, 20> kFromLibc{
    "memcpy", "memmove", "memset",     "memcmp",      "memchr",  "strlen",  "strnlen",
    "strcmp", "strncmp", "strcasecmp", "strncasecmp", "strcpy",  "strncpy", "strcat",
    "strchr", "strrchr", "strstr",     "strspn",      "strcspn", "strsep"};

Elf* open_elf(const std::string& path) {
  const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) throw InputError(fmt::format("{}: {}", path, std::strerror(errno)));
  elf_version(EV_CURRENT);
  Elf* elf = elf_begin(fd, ELF_C_READ_MMAP, nullptr);
  elf_cntl(elf, ELF_C_FDREAD);
  close(fd);
  return elf;
}

std::string_view bytes_of(Elf_Scn* section) {
  const Elf_Data* data = elf_getdata(section, nullptr);
  return data && data->d_buf ? std::string_view(static_cast<const char*>(data->d_buf), data->d_size)
                             : "";
}

}  // namespace

bool kernel_exports(const std::string& symbol) {
  if (std::ranges::count(kFromLibc, symbol)) return true;
  const void* address = dlsym(RTLD_DEFAULT, symbol.c_str());
  return address >= &__executable_start && address < &_end;
}

ModuleFile::ModuleFile(std::string path) : path_(std::move(path)), elf_(open_elf(path_), elf_end) {
  if (elf_kind(elf()) != ELF_K_ELF) {
    throw InputError(
        path_ + " is not a module: give a .ko from 'drydock build', a C file or a Kbuild folder");
  }
  modinfo_ = section_named(".modinfo");
}

void ModuleFile::check_loadable() const {
  const std::string version = info("vermagic");
  if (checks_on && info("checks") == "off")
    throw InputError(path_ + " was built with --checks off, so only such a run can load it");
  if (version == kHeadersVersion) return;
  const char* what = version.empty() ? "is not a drydock module, or is damaged"
                     : version.starts_with("drydock")
                         ? "was built for another version of drydock's headers"
                         : "was built for real Linux";
  throw InputError(
      fmt::format("{} {}. Build it from its source with 'drydock build', or give that source to -m",
                  path_, what));
}

std::string_view ModuleFile::section_named(std::string_view name) const {
  size_t names = 0;
  elf_getshdrstrndx(elf(), &names);
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf(), section));) {
    GElf_Shdr header;
    const char* found =
        gelf_getshdr(section, &header) ? elf_strptr(elf(), names, header.sh_name) : nullptr;
    if (found && found == name) return bytes_of(section);
  }
  return {};
}

std::vector<std::string> ModuleFile::all_info(std::string_view key) const {
  std::vector<std::string> values;
  for (std::string_view rest = modinfo_; !rest.empty();) {
    const std::string_view entry = rest.substr(0, rest.find('\0'));
    if (entry.starts_with(key) && entry.substr(key.size()).starts_with('='))
      values.emplace_back(entry.substr(key.size() + 1));
    rest.remove_prefix(std::min(entry.size() + 1, rest.size()));
  }
  return values;
}

std::string ModuleFile::info(std::string_view key) const {
  const std::vector<std::string> values = all_info(key);
  return values.empty() ? "" : values.front();
}

std::vector<ModuleFile::Symbol> ModuleFile::symbols(bool local) const {
  GElf_Ehdr file;
  const bool dynamic = !local && gelf_getehdr(elf(), &file) && file.e_type == ET_DYN;
  std::vector<Symbol> found;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf(), section));) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || header.sh_type != (dynamic ? SHT_DYNSYM : SHT_SYMTAB))
      continue;
    Elf_Data* table = elf_getdata(section, nullptr);
    GElf_Sym symbol;
    for (int i = 1; gelf_getsym(table, i, &symbol); ++i) {
      const char* name = elf_strptr(elf(), header.sh_link, symbol.st_name);
      if (!name || !*name || (!local && GELF_ST_BIND(symbol.st_info) == STB_LOCAL)) continue;
      found.push_back({name, symbol.st_value, symbol.st_size, symbol.st_shndx,
                       symbol.st_shndx != SHN_UNDEF, GELF_ST_BIND(symbol.st_info) == STB_WEAK});
    }
  }
  return found;
}

std::vector<std::string> ModuleFile::device_tree_matches() const {
  std::vector<std::string> found;
  for (const Symbol& symbol : symbols()) {
    if (!symbol.name.starts_with("__mod_of__")) continue;
    const std::string_view section = bytes_of(elf_getscn(elf(), symbol.section));
    const std::string_view table =
        section.substr(std::min<size_t>(symbol.address, section.size()), symbol.size);
    for (size_t at = 0; at + sizeof(of_device_id) <= table.size(); at += sizeof(of_device_id)) {
      const std::string_view field =
          table.substr(at + offsetof(of_device_id, compatible), sizeof(of_device_id::compatible));
      if (field[0]) found.emplace_back(field.substr(0, field.find('\0')));
    }
  }
  return found;
}

}  // namespace drydock
