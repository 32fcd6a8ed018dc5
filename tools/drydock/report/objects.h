// The kernel's objects, found by following typed pointers from the device model and from modules'
// variables. Where a pointer does not say what it is a part of, the allocation's size does.
#pragma once

#include <optional>

#include "kernel/core/costs.h"
#include "tools/drydock/report/debug_info.h"

namespace drydock {

struct FieldValue {
  std::string name;
  std::string type;
  size_t offset = 0;  // In the outermost struct.
  size_t size = 0;
  unsigned bits = 0;
  std::string value;
  bool is_slot = false;      // It is a pointer to a function.
  size_t left_out = 0;       // Elements or members beyond those in `fields`.
  uintptr_t pointer = 0;     // A host address, which only serves to find the next two.
  std::optional<size_t> to;  // The object that it points into, and how far.
  size_t to_offset = 0;
  std::vector<FieldValue> fields;
};

// A struct that no other is known to embed.
struct Object {
  std::string variable;  // If it is one.
  std::string module;    // The one that defines or allocated it.
  uint32_t address = 0;  // In DRAM, or else 0.
  bool is_drivers_type = false;
  bool is_inferred = false;
  Time seen_at{};
  FieldValue layout;
};

class ObjectCatalogue {
 public:
  static constexpr size_t kMostFields = 20'000;

  explicit ObjectCatalogue(DebugInfo& info) : info_(info) {}

  // `caller` is the driver's code that led to it, or null.
  void allocated(const void* start, size_t size, const void* caller);
  void resized(const void* start, size_t size);
  void freed(const void* start);

  // Notes all that is there now. An object that has gone stays as it was last seen.
  void survey(Time time);

  const std::vector<Object>& objects() const { return objects_; }
  bool is_full() const { return fields_ >= kMostFields; }

 private:
  friend class Survey;
  struct Allocation {
    size_t size;
    uintptr_t caller;
  };

  DebugInfo& info_;
  std::map<uintptr_t, Allocation> allocations_;
  std::map<std::pair<uintptr_t, const Type*>, size_t> numbers_;
  std::vector<Object> objects_;
  size_t fields_ = 0;
};

}  // namespace drydock
