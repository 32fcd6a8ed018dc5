// A node of the board's device tree, as a model sees it. Look-ups that cannot succeed throw an
// InputError that names the node.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "soc/address.h"

namespace drydock::soc {

class Board;

class Node {
 public:
  // An entry of a list such as `clocks`: the provider's node, and the cells after its phandle.
  struct Reference;

  Node(Board& board, int offset) : board_(&board), offset_(offset) {}
  bool operator==(const Node&) const = default;

  Board& board() const { return *board_; }
  int offset() const { return offset_; }
  std::string_view name() const;
  std::string path() const;
  bool enabled() const;
  std::optional<Node> parent() const;
  std::vector<Node> children() const;

  std::optional<std::span<const uint8_t>> property(const char* name) const;
  // These are empty when the property is absent.
  std::vector<uint32_t> cells(const char* name) const;
  std::vector<std::string_view> strings(const char* name) const;
  std::optional<uint32_t> u32(const char* name) const;
  std::optional<Node> phandle(const char* name) const;
  // Splits a phandle list, asking each provider's `cells_name` how many cells follow.
  std::vector<Reference> references(const char* name, const char* cells_name) const;
  std::vector<Reference> interrupts() const;

  // `reg` as the CPU sees it. Empty on a bus that is not memory mapped, such as MDIO.
  std::vector<AddressRange> address_ranges() const;

  [[noreturn]] void reject(std::string_view why) const;

 private:
  Node follow(uint32_t phandle, const char* name) const;
  std::optional<uint64_t> to_cpu_address(uint64_t address) const;

  Board* board_;
  int offset_;
};

struct Node::Reference {
  Node provider;
  std::vector<uint32_t> arguments;
};

}  // namespace drydock::soc
