#include "tools/drydock/report/inference.h"

#include <algorithm>
#include <tuple>

#include "linux/slab.h"

namespace drydock {
namespace {

// What devm_kmalloc() puts before the driver's bytes.
constexpr size_t kLargestHeader = ARCH_KMALLOC_MINALIGN;
constexpr size_t kLongestName = 64;

// The offsets at which `outer` embeds an `inner`, at any depth.
void find_embedded(const Type& outer, const Type& inner, size_t base, std::vector<size_t>& found) {
  if (&outer == &inner) return found.push_back(base);
  if (outer.kind != Type::kStruct || outer.size < inner.size) return;
  for (const Type::Member& each : outer.members)
    find_embedded(each.type->plain(), inner, base + each.offset, found);
}

bool has_flexible_array(const Type& type) {
  return !type.members.empty() && type.members.back().type->plain().kind == Type::kArray &&
         !type.members.back().type->size;
}

}  // namespace

Container infer_container(const DebugInfo& info, uintptr_t address, const Type& inner,
                          const Block& block, bool only_drivers) {
  std::vector<const Type*> candidates;
  if (block.module) candidates = block.module->structs;
  for (const auto& [name, type] : info.api_structs()) {
    if (!only_drivers) candidates.push_back(type);
  }
  using Fit = std::tuple<bool, bool, size_t>;
  std::multimap<Fit, Container, std::greater<>> fits;
  for (const Type* outer : candidates) {
    std::vector<size_t> offsets;
    find_embedded(*outer, inner, 0, offsets);
    for (const size_t offset : offsets) {
      const uintptr_t start = address - offset;
      const bool fills = start + outer->size == block.end;
      // After a struct of the kernel's may come the data of a module that knows it, or a name.
      const bool has_tail = block.module ? std::ranges::count(block.module->api_structs, outer) > 0
                                         : start + outer->size + kLongestName >= block.end;
      const bool may_be_followed =
          outer->is_drivers ? has_flexible_array(*outer) : outer == &inner || has_tail;
      if ((start == block.start || start == block.start + kLargestHeader) &&
          (fills || (may_be_followed && start + outer->size < block.end)))
        fits.insert({{fills, outer->is_drivers, outer->size}, {outer, start}});
    }
  }
  if (fits.empty() || fits.count(fits.begin()->first) > 1) return {};
  return fits.begin()->second;
}

const Type* infer_private_data(uintptr_t address, const Block& block) {
  if (!block.module) return nullptr;
  const size_t room = block.end - address;
  std::multimap<size_t, const Type*, std::greater<>> fits;
  for (const Type* each : block.module->structs) {
    if (each->size == room ||
        (has_flexible_array(*each) && each->size < room && each->size > room / 2))
      fits.emplace(each->size, each);
  }
  if (fits.empty() || fits.count(fits.begin()->first) > 1) return nullptr;
  return fits.begin()->second;
}

}  // namespace drydock
