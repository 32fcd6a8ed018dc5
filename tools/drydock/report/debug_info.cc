#include "tools/drydock/report/debug_info.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "kernel/mm/memory.h"
#include "kernel/module/loader.h"

extern "C" [[gnu::visibility("hidden")]] const char __executable_start, _end;

namespace drydock {
namespace {

const Type kVoidType{.name = "void"};

Dwarf_Word number(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr_integrate(&die, name, &attribute), &value);
  return value;
}

std::string or_empty(const char* text) { return text ? text : ""; }

std::vector<Dwarf_Die> children(Dwarf_Die& parent, int tag) {
  std::vector<Dwarf_Die> found;
  Dwarf_Die child;
  for (int end = dwarf_child(&parent, &child); !end; end = dwarf_siblingof(&child, &child)) {
    if (dwarf_tag(&child) == tag) found.push_back(child);
  }
  return found;
}

// 0 unless it has a place of its own in the module.
Dwarf_Addr address_of_variable(Dwarf_Die& die) {
  Dwarf_Attribute attribute;
  Dwarf_Op* steps = nullptr;
  size_t count = 0;
  dwarf_getlocation(dwarf_attr(&die, DW_AT_location, &attribute), &steps, &count);
  return count == 1 && steps->atom == DW_OP_addr ? steps->number : 0;
}

// From "drydock::(anonymous namespace)::Delivery::call(sk_buff*)" to "Delivery::call". A lambda or
// a piece that the compiler has split off goes by the function that it was written in.
std::string plain_name(const std::string& symbol) {
  const std::unique_ptr<char, decltype(&free)> demangled(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
      free);
  std::string_view name = demangled ? demangled.get() : std::string_view(symbol);
  for (const std::string_view prefix : {"drydock::", "(anonymous namespace)::"}) {
    const size_t at = name.find(prefix);
    if (at != std::string_view::npos && at <= name.find('('))
      name.remove_prefix(at + prefix.size());
  }
  return std::string(name.substr(0, name.find_first_of("(<[.")));
}

bool is_in_kernel_image(uintptr_t address) {
  return address >= reinterpret_cast<uintptr_t>(&__executable_start) &&
         address < reinterpret_cast<uintptr_t>(&_end);
}

}  // namespace

class TypeReader {
 public:
  TypeReader(DebugInfo& info, ModuleInfo& module, std::string headers)
      : info_(info), module_(module), headers_(std::move(headers)) {}

  const Type* type_of(Dwarf_Die& owner) {
    Dwarf_Attribute attribute;
    Dwarf_Die die;
    return dwarf_formref_die(dwarf_attr_integrate(&owner, DW_AT_type, &attribute), &die)
               ? read(die)
               : &kVoidType;
  }

  const Type* read(Dwarf_Die& die) {
    const Type*& known = known_[dwarf_dieoffset(&die)];
    if (known) return known;
    const int tag = dwarf_tag(&die);
    if (tag == DW_TAG_structure_type || tag == DW_TAG_union_type) return read_struct(die, known);
    Type& type = begin(die, known);
    switch (tag) {
      case DW_TAG_base_type:
        type.kind = kind_of_encoding(number(die, DW_AT_encoding));
        return known;
      case DW_TAG_enumeration_type: read_enum(die, type); return known;
      case DW_TAG_array_type: read_array(die, type); return known;
      case DW_TAG_pointer_type: type.kind = Type::kPointer; break;
      case DW_TAG_const_type: type.kind = Type::kConst; break;
      case DW_TAG_subroutine_type:
        type.kind = Type::kFunction;
        for (Dwarf_Die& each : children(die, DW_TAG_formal_parameter))
          type.members.push_back({"", type_of(each)});
        break;
      default: type.kind = Type::kAlias;
    }
    type.target = type_of(die);
    return known;
  }

 private:
  static Type::Kind kind_of_encoding(Dwarf_Word encoding) {
    if (encoding == DW_ATE_boolean) return Type::kBool;
    return encoding == DW_ATE_signed || encoding == DW_ATE_signed_char ? Type::kSigned
                                                                       : Type::kUnsigned;
  }

  // A type is known before its parts are, since they may point back to it.
  Type& begin(Dwarf_Die& die, const Type*& known) {
    Type& type = info_.types_.emplace_back(Type{.name = or_empty(dwarf_diename(&die))});
    dwarf_aggregate_size(&die, &type.size);
    known = &type;
    return type;
  }

  static void read_enum(Dwarf_Die& die, Type& type) {
    type.kind = Type::kEnum;
    type.name = type.name.empty() ? "enum" : "enum " + type.name;
    for (Dwarf_Die& each : children(die, DW_TAG_enumerator)) {
      type.enumerators.emplace(static_cast<int32_t>(number(each, DW_AT_const_value)),
                               or_empty(dwarf_diename(&each)));
    }
  }

  // One with several dimensions is taken as a long one.
  void read_array(Dwarf_Die& die, Type& type) {
    type.kind = Type::kArray;
    type.target = type_of(die);
  }

  const Type* read_struct(Dwarf_Die& die, const Type*& known) {
    const std::string file = or_empty(dwarf_decl_file(&die));
    const bool is_drivers = !file.empty() && !file.starts_with(headers_);
    const std::string origin = fmt::format(
        "{} {}:{}:{} {}", or_empty(dwarf_diename(&die)), file, number(die, DW_AT_decl_line),
        number(die, DW_AT_decl_column), number(die, DW_AT_byte_size));
    const Type*& first = info_.structs_by_origin_[origin];
    if (!first) {
      Type& type = begin(die, first);
      type.kind = Type::kStruct;
      type.is_drivers = is_drivers;
      const bool is_api = !is_drivers && type.size && !type.name.empty();
      type.name = (dwarf_tag(&die) == DW_TAG_union_type ? "union" : "struct") +
                  (type.name.empty() ? "" : " " + type.name);
      if (is_api) info_.api_structs_[type.name] = &type;
      for (Dwarf_Die& each : children(die, DW_TAG_member)) {
        const Dwarf_Word bit = number(each, DW_AT_data_bit_offset);
        type.members.push_back({or_empty(dwarf_diename(&each)), type_of(each),
                                number(each, DW_AT_data_member_location) + bit / 8,
                                static_cast<unsigned>(bit % 8),
                                static_cast<unsigned>(number(each, DW_AT_bit_size))});
      }
    }
    auto& list = is_drivers ? module_.structs : module_.api_structs;
    if (!std::ranges::count(list, first)) list.push_back(first);
    return known = first;
  }

  DebugInfo& info_;
  ModuleInfo& module_;
  std::string headers_;
  std::map<Dwarf_Off, const Type*> known_;
};

std::string Type::text() const {
  switch (kind) {
    case kAlias: return name.empty() ? target->text() : name;
    case kConst:
      return target->kind == kPointer ? target->text() + "const" : "const " + target->text();
    case kArray:
      return fmt::format("{}[{}]", target->text(), length() ? std::to_string(length()) : "");
    case kPointer: {
      const std::string to = target->text();
      return target->kind == kFunction ? to : to + (to.ends_with('*') ? "*" : " *");
    }
    case kFunction: {
      std::string parameters;
      for (const Member& each : members)
        parameters += (parameters.empty() ? "" : ", ") + each.type->text();
      return fmt::format("{} (*)({})", target->text(), parameters.empty() ? "void" : parameters);
    }
    default: return name;
  }
}

const ModuleInfo& DebugInfo::add(const LoadedModule& loaded) {
  ModuleInfo& module = modules_.emplace_back(ModuleInfo{loaded.self->name, loaded.base});
  for (const ModuleFile::Symbol& each : loaded.file.symbols(true)) {
    if (each.size && !each.name.starts_with(kModuleSymbolPrefix))
      symbols_.emplace(loaded.base + each.address, Symbol{each.name, each.size});
  }
  const std::unique_ptr<Dwarf, decltype(&dwarf_end)> debug(
      dwarf_begin_elf(loaded.file.elf(), DWARF_C_READ, nullptr), dwarf_end);
  TypeReader reader(*this, module, loaded.file.info("headers"));
  Dwarf_Die unit;
  for (Dwarf_CU* next = nullptr;
       debug && !dwarf_get_units(debug.get(), next, &next, nullptr, nullptr, &unit, nullptr);) {
    for (Dwarf_Die& each : children(unit, DW_TAG_structure_type)) reader.read(each);
    for (Dwarf_Die& each : children(unit, DW_TAG_variable)) {
      const std::string name = or_empty(dwarf_diename(&each));
      if (const Dwarf_Addr address = address_of_variable(each); address && !name.starts_with("__"))
        module.variables[loaded.base + address] = {name, reader.type_of(each)};
    }
    for (Dwarf_Die& each : children(unit, DW_TAG_subprogram)) {
      Dwarf_Addr base = 0;
      Dwarf_Addr start = 0;
      Dwarf_Addr end = 0;
      if (dwarf_ranges(&each, 0, &base, &start, &end) <= 0 || number(each, DW_AT_artificial))
        continue;
      ModuleInfo::Function& function = module.functions[loaded.base + start] = {
          or_empty(dwarf_diename(&each)),
          short_place(or_empty(dwarf_decl_file(&each)), number(each, DW_AT_decl_line))};
      for (Dwarf_Die& parameter : children(each, DW_TAG_formal_parameter))
        function.parameters.push_back(reader.type_of(parameter));
    }
  }
  return module;
}

void DebugInfo::remove(const LoadedModule& loaded) {
  symbols_.erase(symbols_.lower_bound(loaded.base),
                 symbols_.lower_bound(loaded.base + size_of(loaded)));
  std::erase_if(modules_, [&](const ModuleInfo& each) { return each.base == loaded.base; });
}

const ModuleInfo* DebugInfo::module_at(uintptr_t address) const {
  const LoadedModule* loaded = module_containing(reinterpret_cast<const void*>(address));
  const auto found = std::ranges::find(modules_, loaded ? loaded->base : 0, &ModuleInfo::base);
  return found == modules_.end() ? nullptr : &*found;
}

const Type& DebugInfo::pointee(const Type& pointer) const {
  const Type& target = pointer.plain().target->plain();
  if (target.kind != Type::kStruct || target.size) return target;
  if (const auto found = api_structs_.find(target.name); found != api_structs_.end())
    return *found->second;
  for (const ModuleInfo& module : modules_) {
    const auto found = std::ranges::find(module.structs, target.name, &Type::name);
    if (found != module.structs.end()) return **found;
  }
  return target;
}

std::string DebugInfo::symbol_at(uintptr_t address) {
  if (is_in_kernel_image(address) && !std::exchange(has_kernel_symbols_, true)) {
    const ModuleFile program("/proc/self/exe");
    const auto base = reinterpret_cast<uintptr_t>(&__executable_start);
    for (ModuleFile::Symbol& each : program.symbols(true)) {
      if (each.size) symbols_.emplace(base + each.address, Symbol{std::move(each.name), each.size});
    }
  }
  auto found = symbols_.upper_bound(address);
  if (found == symbols_.begin() || address - (--found)->first >= found->second.size) return "";
  return plain_name(found->second.name);
}

bool DebugInfo::is_readable(uintptr_t address, size_t size) {
  const auto* first = reinterpret_cast<const char*>(address);
  const auto* last = reinterpret_cast<const char*>(address + size - 1);
  const LoadedModule* module = module_containing(first);
  return is_dram_pointer(first, size) || (module && module == module_containing(last)) ||
         (is_in_kernel_image(address) && is_in_kernel_image(address + size - 1));
}

std::string short_place(const std::string& file, int line) {
  return fmt::format("{}:{}", file.substr(file.rfind('/') + 1), line);
}

}  // namespace drydock
