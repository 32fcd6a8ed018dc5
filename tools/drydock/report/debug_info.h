// What the modules' debug information says about their types, variables and functions. It is read
// as each module loads, and the types outlive it.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

namespace drydock {

struct LoadedModule;

struct Type {
  enum Kind : uint8_t {
    kVoid,
    kUnsigned,
    kSigned,
    kBool,
    kEnum,
    kAlias,
    kConst,
    kPointer,
    kArray,
    kStruct,  // Or a union.
    kFunction,
  };
  struct Member {
    std::string name;
    const Type* type;
    size_t offset = 0;
    unsigned first_bit = 0;
    unsigned bits = 0;  // 0 unless it is a bit field.
  };

  Kind kind = kVoid;
  std::string name;
  size_t size = 0;
  const Type* target = nullptr;  // What it names, points to, is an array of, or returns.
  std::vector<Member> members;   // Or a function's parameters.
  std::map<int64_t, std::string> enumerators;
  bool is_drivers = false;  // Defined by a driver, and not by the API's headers.

  // Without typedefs and const.
  const Type& plain() const { return kind == kAlias || kind == kConst ? target->plain() : *this; }
  bool points_to(Kind wanted) const {
    return plain().kind == kPointer && plain().target->plain().kind == wanted;
  }
  size_t length() const { return target->size ? size / target->size : 0; }
  // As C would write it.
  std::string text() const;
};

struct ModuleInfo {
  struct Variable {
    std::string name;
    const Type* type;
  };
  struct Function {
    std::string name;
    std::string place;  // "file.c:12"
    std::vector<const Type*> parameters;
  };

  std::string name;
  uintptr_t base = 0;
  std::map<uintptr_t, Variable> variables;
  std::map<uintptr_t, Function> functions;
  std::vector<const Type*> api_structs;  // The kernel's that it knows.
  std::vector<const Type*> structs;      // Those that it defines itself.
};

class DebugInfo {
 public:
  const ModuleInfo& add(const LoadedModule& loaded);
  void remove(const LoadedModule& loaded);

  const std::vector<ModuleInfo>& modules() const { return modules_; }
  const ModuleInfo* module_at(uintptr_t address) const;

  // The API's structs that some module knows, by names such as "struct device".
  const std::map<std::string, const Type*>& api_structs() const { return api_structs_; }
  // What this points to, with its members if any module knows them.
  const Type& pointee(const Type& pointer) const;

  // The function or variable, of a module or of the kernel, that holds this address. Or "".
  std::string symbol_at(uintptr_t address);

  // Whether these bytes are in DRAM, a module or the kernel's own image, and so safe to look at.
  static bool is_readable(uintptr_t address, size_t size);

 private:
  friend class TypeReader;
  struct Symbol {
    std::string name;
    size_t size;
  };

  std::deque<Type> types_;
  // Every file has its own copy of a struct, and all become one.
  std::map<std::string, const Type*> structs_by_origin_;
  std::map<std::string, const Type*> api_structs_;
  std::vector<ModuleInfo> modules_;
  std::map<uintptr_t, Symbol> symbols_;
  bool has_kernel_symbols_ = false;
};

std::string short_place(const std::string& file, int line);

}  // namespace drydock
