#include "tools/drydock/report/objects.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "fs/vfs.h"
#include "kernel/core/entries.h"
#include "kernel/mm/memory.h"
#include "kernel/model/model.h"
#include "linux/netdevice.h"
#include "soc/bytes.h"
#include "tools/drydock/report/inference.h"
#include "tools/drydock/report/values.h"

namespace drydock {
namespace {

constexpr size_t kMostElements = 8;
constexpr size_t kMostFieldsOfOne = 1500;

// There are too many of these, and other views show what matters of them.
constexpr auto kNotFollowed = std::to_array<std::string_view>(
    {"struct attribute", "struct dentry", "struct device_node", "struct kernfs_node",
     "struct module", "struct page", "struct sk_buff", "struct task_struct"});

size_t count_fields(const FieldValue& field) {
  size_t count = 1;
  for (const FieldValue& each : field.fields) count += count_fields(each);
  return count;
}

}  // namespace

class Survey {
 public:
  explicit Survey(ObjectCatalogue& catalogue) : catalogue_(catalogue), info_(catalogue.info_) {}

  void run(Time time) {
    add_roots();
    for (size_t fields = 0; !unread_.empty() && fields < ObjectCatalogue::kMostFields;) {
      const uintptr_t address = unread_.front();
      unread_.pop_front();
      const auto found = found_.find(address);
      if (found == found_.end() || found->second.object.layout.size) continue;
      read(address, found->second);
      read_.push_back(address);
      fields += fields_read_;
    }
    number_objects();
    for (auto& [address, each] : found_) {
      if (!each.number) continue;
      link(each.object.layout);
      each.object.seen_at = time;
      catalogue_.objects_[*each.number] = std::move(each.object);
    }
  }

 private:
  struct Found {
    const Type* type;
    Object object;
    std::optional<size_t> number;
  };

  void add_roots() {
    for (const net_device& each : entries<&net_device::dev_list>(init_net.dev_base_head))
      add_root("struct net_device", &each);
    for (const bus_type* bus : registered_buses()) {
      add_root("struct bus_type", bus);
      for (const device& each : entries<&device::bus_node>(subsystem_of(bus)->devices))
        add_root("struct device", &each);
      for (const auto& each : entries<&device_driver::bus_node>(subsystem_of(bus)->drivers))
        add_root("struct device_driver", &each);
    }
    for (const class_* cls : registered_classes()) {
      add_root("struct class", cls);
      for (const device& each : entries<&device::class_node>(subsystem_of(cls)->devices))
        add_root("struct device", &each);
    }

    for (const vfsmount& each : entries<&vfsmount::mnt_list>(mounts())) {
      if (!each.mnt_sb->s_type->owner) continue;
      add_root("struct vfsmount", &each);
      add_root("struct super_block", each.mnt_sb);
      add_root("struct inode", each.mnt_root->d_inode);
    }
    for (const ModuleInfo& module : info_.modules()) {
      for (const auto& [address, variable] : module.variables) {
        const Type& type = variable.type->plain();
        const Type& element = type.kind == Type::kArray ? type.target->plain() : type;
        if (type.size && (element.kind == Type::kStruct || element.points_to(Type::kStruct)))
          add(address, *variable.type, {variable.name, module.name});
      }
    }
  }

  // The kernel vouches for these, wherever they are.
  void add_root(const char* name, const void* object) {
    const auto type = info_.api_structs().find(name);
    const auto address = reinterpret_cast<uintptr_t>(object);
    if (type != info_.api_structs().end() && !follow(address, *type->second))
      add(address, *type->second, {info_.symbol_at(address)});
  }

  auto holder_of(uintptr_t address) {
    auto found = found_.upper_bound(address);
    if (found == found_.begin()) return found_.end();
    --found;
    return address - found->first < found->second.type->size ? found : found_.end();
  }

  // What it embeds is no longer an object of its own, unless that has been read already.
  void add(uintptr_t address, const Type& type, Object object) {
    const auto holder = holder_of(address);
    if (holder != found_.end() && (holder->first != address || holder->second.object.layout.size ||
                                   holder->second.type->size >= type.size))
      return;
    for (auto inner = found_.lower_bound(address);
         inner != found_.end() && inner->first < address + type.size;)
      inner = &inner->second == reading_ ? std::next(inner) : found_.erase(inner);
    if (is_dram_pointer(bytes_at(address))) object.address = address;
    object.is_drivers_type = type.plain().is_drivers;
    found_.emplace(address, Found{&type, std::move(object)});
    unread_.push_back(address);
  }

  Block block_at(uintptr_t address) const {
    auto found = catalogue_.allocations_.upper_bound(address);
    if (found == catalogue_.allocations_.begin()) return {};
    const auto& [start, allocation] = *--found;
    if (address - start >= allocation.size) return {};
    return {start, start + allocation.size, info_.module_at(allocation.caller)};
  }

  // False if no such object can be there.
  bool follow(uintptr_t address, const Type& type) {
    if (const ModuleInfo* module = info_.module_at(address)) {
      auto found = module->variables.upper_bound(address);
      if (found == module->variables.begin()) return false;
      const auto& [start, variable] = *--found;
      if (address + type.size > start + variable.type->size) return false;
      add(start, *variable.type, {variable.name, module->name});
      return true;
    }
    const bool is_node = type.name == "struct list_head" || type.name == "struct hlist_node";
    const Block block = block_at(address);
    if (block.start && address + type.size <= block.end) {
      if (holder_of(address) == found_.end() && !add_container(address, type, block, is_node) &&
          !is_node)
        add(address, type, {.module = block.module ? block.module->name : ""});
      return true;
    }
    const std::string variable = is_node ? "" : info_.symbol_at(address);
    if (variable.empty() || !DebugInfo::is_readable(address, type.size)) return false;
    add(address, type, {variable});
    return true;
  }

  bool add_container(uintptr_t address, const Type& inner, const Block& block, bool only_drivers) {
    const auto [outer, start] = infer_container(info_, address, inner, block, only_drivers);
    if (!outer) return false;
    add(start, *outer,
        {.module = block.module ? block.module->name : "", .is_inferred = outer != &inner});
    return true;
  }

  bool add_private_data(uintptr_t address) {
    const Block block = block_at(address);
    const Type* type = infer_private_data(address, block);
    if (!type) return false;
    add(address, *type, {.module = block.module->name, .is_inferred = true});
    return true;
  }

  void read(uintptr_t address, Found& found) {
    reading_ = &found;
    fields_read_ = 0;
    const Type& type = *found.type;
    FieldValue layout = read_field({found.object.variable, &type}, address, 0);
    // As netdev_priv() finds it.
    if (const uintptr_t rest = address + type.size;
        !type.is_drivers && block_at(rest).start == address && add_private_data(rest))
      layout.fields.push_back(
          {.name = "(what follows)", .type = "private data", .offset = type.size, .pointer = rest});
    found.object.layout = std::move(layout);
  }

  FieldValue read_field(const Type::Member& member, uintptr_t object, size_t base) {
    ++fields_read_;
    const Type& type = member.type->plain();
    FieldValue field{member.name, member.type->text(), base + member.offset, type.size,
                     member.bits};
    const uintptr_t address = object + field.offset;
    if (type.kind == Type::kStruct) {
      for (const Type::Member& each : type.members) {
        if (fields_read_ < kMostFieldsOfOne)
          field.fields.push_back(read_field(each, object, field.offset));
      }
      field.left_out = type.members.size() - field.fields.size();
    } else if (type.kind == Type::kArray) {
      read_array(type, object, field);
    } else if (type.kind == Type::kPointer) {
      read_pointer(type, soc::load<uintptr_t>(bytes_at(address)), field);
    } else if (type.size <= sizeof(uint64_t)) {
      field.value = number_text(info_, member, address);
    }
    return field;
  }

  void read_array(const Type& type, uintptr_t object, FieldValue& field) {
    const uintptr_t address = object + field.offset;
    const Type& element = type.target->plain();
    if (element.name == "char") {
      const size_t flexible = std::max(block_at(object).end, address) - address;
      field.value = string_text(address, type.size ? type.size : flexible);
    } else if (element.size == 1) {
      field.value = bytes_text(address, type.size);
    } else {
      for (size_t i = 0; i < std::min(type.length(), kMostElements); ++i) {
        field.fields.push_back(read_field({fmt::format("[{}]", i), type.target, i * element.size},
                                          object, field.offset));
      }
      field.left_out = type.length() - field.fields.size();
    }
  }

  void read_pointer(const Type& type, uintptr_t value, FieldValue& field) {
    const Type& target = info_.pointee(type);
    field.is_slot = target.kind == Type::kFunction;
    field.pointer = value;
    field.value = pointer_text(info_, target, value);
    if (target.kind == Type::kVoid && holder_of(value) == found_.end()) add_private_data(value);
    if (target.kind == Type::kStruct && target.size &&
        !std::ranges::count(kNotFollowed, target.name))
      follow(value, target);
  }

  // In the order of reading, since the host chooses some of the addresses.
  void number_objects() {
    for (const uintptr_t address : read_) {
      if (!found_.contains(address)) continue;
      Found& each = found_.at(address);
      const std::pair key(address, each.type);
      if (!each.object.layout.size || (!catalogue_.numbers_.contains(key) && catalogue_.is_full()))
        continue;
      const auto [entry, is_new] = catalogue_.numbers_.emplace(key, catalogue_.objects_.size());
      each.number = entry->second;
      if (!is_new) continue;
      catalogue_.objects_.emplace_back();
      catalogue_.fields_ += count_fields(each.object.layout);
    }
  }

  void link(FieldValue& field) {
    for (FieldValue& each : field.fields) link(each);
    const auto holder = holder_of(field.pointer);
    if (holder == found_.end()) return;
    field.to = holder->second.number;
    field.to_offset = field.pointer - holder->first;
  }

  ObjectCatalogue& catalogue_;
  DebugInfo& info_;
  std::map<uintptr_t, Found> found_;
  std::vector<uintptr_t> read_;
  std::deque<uintptr_t> unread_;
  const Found* reading_ = nullptr;
  size_t fields_read_ = 0;
};

void ObjectCatalogue::allocated(const void* start, size_t size, const void* caller) {
  allocations_[reinterpret_cast<uintptr_t>(start)] = {size, reinterpret_cast<uintptr_t>(caller)};
}

void ObjectCatalogue::resized(const void* start, size_t size) {
  allocations_[reinterpret_cast<uintptr_t>(start)].size = size;
}

void ObjectCatalogue::freed(const void* start) {
  allocations_.erase(reinterpret_cast<uintptr_t>(start));
}

void ObjectCatalogue::survey(Time time) { Survey(*this).run(time); }

}  // namespace drydock
