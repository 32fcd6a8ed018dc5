#include "tools/drydock/board/device_tree.h"

#include <fmt/core.h>
#include <libfdt.h>

#include <map>

#include "tools/drydock/board/device_tree_source.h"

namespace drydock {
namespace {

// The heap gives it the alignment of 8 that libfdt asks for.
using Blob = std::vector<uint8_t>;

constexpr size_t kLargestTree = 2 << 20;
constexpr size_t kLargestOverlay = 256 << 10;

InputError bad_overlay(const fs::path& path, std::string_view why) {
  return InputError(fmt::format("bad overlay {}: {}", path.string(), why));
}

InputError too_large(const fs::path& path, size_t limit) {
  return bad_tree(path, fmt::format("it makes a blob of more than {} KiB", limit >> 10));
}

bool is_absolute_path(const void* value, int size) {
  const std::string_view text(static_cast<const char*>(value), size);
  return text.starts_with('/') && text.ends_with('\0');
}

// libfdt follows these as strings, and one that names an alias can send it round for ever.
void check_paths(const Blob& blob, const char* list, const fs::path& path) {
  int property = 0;
  fdt_for_each_property_offset(property, blob.data(), fdt_path_offset(blob.data(), list)) {
    const char* name = nullptr;
    int size = 0;
    const void* value = fdt_getprop_by_offset(blob.data(), property, &name, &size);
    if (!std::string_view(name).ends_with("phandle") && !is_absolute_path(value, size))
      throw bad_tree(path, fmt::format("'{}' in {} is not a path that starts with /", name, list));
  }
}

// What fdt_check_full() leaves unchecked. libfdt recurses into nodes with no limit of its own.
void check_contents(const Blob& blob, const fs::path& path) {
  int count = 0;
  for (int node = 0; node >= 0; node = fdt_next_node(blob.data(), node, nullptr)) {
    if (++count > kMostTreeNodes) throw too_many_nodes(path);
  }
  check_paths(blob, "/aliases", path);
  check_paths(blob, "/__symbols__", path);
}

Blob load(const fs::path& path, const fs::path& linux_tree, size_t largest) {
  std::string bytes = read_file(path);
  if (bytes.empty()) throw bad_tree(path, "the file is empty");
  if (!bytes.starts_with("\xd0\x0d\xfe\xed")) bytes = compile_device_tree(path, linux_tree);
  if (bytes.size() > largest) throw too_large(path, largest);
  Blob blob(bytes.begin(), bytes.end());
  // libfdt reads a whole header before it looks at the size.
  blob.resize(std::max(blob.size(), sizeof(fdt_header)));
  int error = fdt_check_full(blob.data(), bytes.size());
  if (!error) fdt_get_name(blob.data(), 0, &error);
  if (error < 0) throw bad_tree(path, fmt::format("the blob is damaged ({})", fdt_strerror(error)));
  check_contents(blob, path);
  return blob;
}

void check_fragments(const Blob& overlay, const fs::path& path) {
  bool has_fragment = false;
  int node = 0;
  fdt_for_each_subnode(node, overlay.data(), 0) {
    has_fragment = has_fragment || fdt_subnode_offset(overlay.data(), node, "__overlay__") >= 0;
    int size = 0;
    const void* target = fdt_getprop(overlay.data(), node, "target-path", &size);
    if (target && !is_absolute_path(target, size))
      throw bad_overlay(path, "a target-path must start with /");
  }
  if (!has_fragment) {
    throw bad_overlay(path,
                      "it changes nothing; after /plugin/; it needs a block such as "
                      "&soc { ... }; or &{/} { ... };");
  }
}

// libfdt only says that something was not found.
void check_labels(const Blob& tree, const Blob& overlay, const fs::path& path) {
  const int symbols = fdt_path_offset(tree.data(), "/__symbols__");
  int property = 0;
  fdt_for_each_property_offset(property, overlay.data(),
                               fdt_path_offset(overlay.data(), "/__fixups__")) {
    const char* label = nullptr;
    fdt_getprop_by_offset(overlay.data(), property, &label, nullptr);
    if (!fdt_getprop(tree.data(), symbols, label, nullptr))
      throw bad_overlay(path, fmt::format("the board has no label '{}'", label));
  }
}

std::map<uint32_t, int> nodes_by_phandle(const Blob& tree) {
  std::map<uint32_t, int> nodes;
  for (int node = 0; node >= 0; node = fdt_next_node(tree.data(), node, nullptr)) {
    if (const uint32_t phandle = fdt_get_phandle(tree.data(), node)) nodes[phandle] = node;
  }
  return nodes;
}

// A label gives its node a new phandle, which would leave the board's references to it dangling.
// Linux refuses such an overlay too.
void check_phandles(const Blob& before, const Blob& after, const fs::path& path) {
  const std::map<uint32_t, int> kept = nodes_by_phandle(after);
  for (const auto& [phandle, node] : nodes_by_phandle(before)) {
    if (kept.contains(phandle)) continue;
    throw bad_overlay(path, fmt::format("it labels {}, which the board has labelled already",
                                        fdt_get_name(before.data(), node, nullptr)));
  }
}

// A failure spoils both blobs, so each try has copies. The room that is needed cannot be told
// beforehand, since each of the overlay's labels gains the path of its target.
Blob with_overlay(const Blob& tree, const Blob& overlay, const fs::path& path) {
  for (size_t room = tree.size() + 2 * overlay.size();; room = std::min(2 * room, kLargestTree)) {
    Blob merged(room);
    Blob spent = overlay;
    int error = fdt_open_into(tree.data(), merged.data(), static_cast<int>(room));
    if (!error) error = fdt_overlay_apply(merged.data(), spent.data());
    if (!error) error = fdt_pack(merged.data());
    if (error == -FDT_ERR_NOSPACE && room < kLargestTree) continue;
    if (error == -FDT_ERR_NOTFOUND)
      throw bad_overlay(path, "the board has no node at its target path");
    if (error && error != -FDT_ERR_NOSPACE) throw bad_overlay(path, fdt_strerror(error));
    if (error || fdt_totalsize(merged.data()) > kLargestTree) throw too_large(path, kLargestTree);
    merged.resize(fdt_totalsize(merged.data()));
    return merged;
  }
}

}  // namespace

Blob load_device_tree(const fs::path& board, const std::vector<fs::path>& overlays,
                      const fs::path& linux_tree) {
  Blob tree = load(board.empty() ? data_folder() / "default.dtb" : board, linux_tree, kLargestTree);
  for (const fs::path& path : overlays) {
    const Blob overlay = load(path, linux_tree, kLargestOverlay);
    check_fragments(overlay, path);
    check_labels(tree, overlay, path);
    Blob merged = with_overlay(tree, overlay, path);
    check_contents(merged, path);
    check_phandles(tree, merged, path);
    tree = std::move(merged);
  }
  return tree;
}

bool enable_device(std::vector<uint8_t>& tree, const char* compatible) {
  constexpr size_t kRoomForStatus = 64;
  tree.resize(tree.size() + kRoomForStatus);
  int error = fdt_open_into(tree.data(), tree.data(), static_cast<int>(tree.size()));
  const int node = error ? error : fdt_node_offset_by_compatible(tree.data(), -1, compatible);
  if (node == -FDT_ERR_NOTFOUND) return false;
  error = node < 0 ? node : fdt_setprop_string(tree.data(), node, "status", "okay");
  if (error)
    throw InputError(
        fmt::format("device tree: cannot enable {}: {}", compatible, fdt_strerror(error)));
  return true;
}

}  // namespace drydock
