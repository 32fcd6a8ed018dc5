#include "soc/node.h"

#include <fmt/core.h>
#include <libfdt.h>

#include "soc/board.h"
#include "soc/error.h"

namespace drydock::soc {
namespace {

// Reads big-endian numbers of one or more cells off the front of a property.
class CellReader {
 public:
  CellReader(const Node& node, const char* name)
      : node_(node), name_(name), cells_(node.cells(name)) {}

  bool done() const { return next_ == cells_.size(); }
  std::vector<uint32_t> take(uint32_t count) {
    if (count > cells_.size() - next_) node_.reject(fmt::format("'{}' is cut short", name_));
    next_ += count;
    return {cells_.data() + next_ - count, cells_.data() + next_};
  }
  uint64_t number(uint32_t count) {
    uint64_t value = 0;
    for (const uint32_t cell : take(count)) value = value << 32 | cell;
    return value;
  }

 private:
  const Node& node_;
  const char* name_;
  std::vector<uint32_t> cells_;
  size_t next_ = 0;
};

// The defaults are those of the Devicetree Specification, section 2.3.5.
uint32_t address_cells(const Node& bus) { return bus.u32("#address-cells").value_or(2); }
uint32_t size_cells(const Node& bus) { return bus.u32("#size-cells").value_or(1); }

}  // namespace

std::string_view Node::name() const { return fdt_get_name(board_->tree(), offset_, nullptr); }

std::string Node::path() const {
  const std::optional<Node> above = parent();
  if (!above) return "/";
  return fmt::format("{}/{}", above->parent() ? above->path() : "", name());
}

bool Node::enabled() const {
  const std::vector<std::string_view> status = strings("status");
  return status.empty() || status[0] == "okay" || status[0] == "ok";
}

std::optional<Node> Node::parent() const { return board_->parent_of(*this); }

std::vector<Node> Node::children() const {
  std::vector<Node> found;
  int child = 0;
  fdt_for_each_subnode(child, board_->tree(), offset_) found.emplace_back(*board_, child);
  return found;
}

std::optional<std::span<const uint8_t>> Node::property(const char* name) const {
  int size = 0;
  const void* value = fdt_getprop(board_->tree(), offset_, name, &size);
  if (!value) return std::nullopt;
  return std::span(static_cast<const uint8_t*>(value), size);
}

std::vector<uint32_t> Node::cells(const char* name) const {
  const auto bytes = property(name).value_or(std::span<const uint8_t>());
  if (bytes.size() % sizeof(fdt32_t)) reject(fmt::format("'{}' is not a list of cells", name));
  std::vector<uint32_t> values;
  for (size_t i = 0; i < bytes.size(); i += sizeof(fdt32_t)) {
    values.push_back(fdt32_ld(reinterpret_cast<const fdt32_t*>(&bytes[i])));
  }
  return values;
}

std::vector<std::string_view> Node::strings(const char* name) const {
  const auto bytes = property(name).value_or(std::span<const uint8_t>());
  if (!bytes.empty() && bytes.back()) reject(fmt::format("'{}' is not a list of strings", name));
  std::vector<std::string_view> values;
  for (size_t i = 0; i < bytes.size(); i += values.back().size() + 1) {
    values.emplace_back(reinterpret_cast<const char*>(&bytes[i]));
  }
  return values;
}

std::optional<uint32_t> Node::u32(const char* name) const {
  const std::vector<uint32_t> values = cells(name);
  if (values.empty()) return std::nullopt;
  return values[0];
}

Node Node::follow(uint32_t phandle, const char* name) const {
  const std::optional<Node> target = board_->node_with_phandle(phandle);
  if (!target) reject(fmt::format("'{}' refers to a node that does not exist", name));
  return *target;
}

std::optional<Node> Node::phandle(const char* name) const {
  const std::optional<uint32_t> value = u32(name);
  if (!value) return std::nullopt;
  return follow(*value, name);
}

std::vector<Node::Reference> Node::references(const char* name, const char* cells_name) const {
  std::vector<Reference> found;
  for (CellReader list(*this, name); !list.done();) {
    const Node provider = follow(list.number(1), name);
    const std::optional<uint32_t> count = provider.u32(cells_name);
    if (!count)
      reject(fmt::format("'{}' names {}, which has no {}", name, provider.path(), cells_name));
    found.push_back({provider, list.take(*count)});
  }
  return found;
}

std::vector<Node::Reference> Node::interrupts() const {
  // An overlay cannot remove `interrupts`, and the specification has the other win.
  if (property("interrupts-extended") || !property("interrupts"))
    return references("interrupts-extended", "#interrupt-cells");
  std::optional<Node> controller;
  for (std::optional<Node> node = *this; node && !controller; node = node->parent()) {
    controller = node != *this && node->property("interrupt-controller")
                     ? node
                     : node->phandle("interrupt-parent");
  }
  const uint32_t count = controller ? controller->u32("#interrupt-cells").value_or(0) : 0;
  if (!count) reject("has 'interrupts' but no interrupt controller");
  std::vector<Reference> found;
  for (CellReader list(*this, "interrupts"); !list.done();) {
    found.push_back({*controller, list.take(count)});
  }
  return found;
}

// Translates an address on this node's child bus.
std::optional<uint64_t> Node::to_cpu_address(uint64_t address) const {
  const std::optional<Node> above = parent();
  if (!above) return address;
  if (!property("ranges")) return std::nullopt;
  CellReader ranges(*this, "ranges");
  if (ranges.done()) return above->to_cpu_address(address);
  while (!ranges.done() && address_cells(*this)) {
    const uint64_t inside = ranges.number(address_cells(*this));
    const uint64_t outside = ranges.number(address_cells(*above));
    if (address - inside < ranges.number(size_cells(*this))) {
      return above->to_cpu_address(address - inside + outside);
    }
  }
  return std::nullopt;
}

std::vector<AddressRange> Node::address_ranges() const {
  const std::optional<Node> bus = parent();
  std::vector<AddressRange> found;
  if (!bus || !size_cells(*bus)) return found;
  for (CellReader reg(*this, "reg"); !reg.done();) {
    const std::optional<uint64_t> start = bus->to_cpu_address(reg.number(address_cells(*bus)));
    const uint64_t size = reg.number(size_cells(*bus));
    if (!start) continue;
    if (*start > UINT32_MAX || size > UINT32_MAX || *start + size > uint64_t{1} << 32) {
      reject("'reg' lies outside the 32-bit address space");
    }
    found.push_back({PhysAddr(*start), static_cast<uint32_t>(size)});
  }
  return found;
}

void Node::reject(std::string_view why) const {
  throw InputError(fmt::format("device tree: {}: {}", path(), why));
}

}  // namespace drydock::soc
