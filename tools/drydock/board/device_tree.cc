#include "tools/drydock/board/device_tree.h"

#include <fmt/core.h>
#include <libfdt.h>

#include "soc/error.h"
#include "tools/drydock/build/compiler.h"
#include "tools/drydock/build/plan.h"
#include "tools/drydock/host/text.h"

namespace drydock {
namespace {

using Blob = std::vector<uint8_t>;

std::string output_of(const Arguments& command, const fs::path& source) {
  ProcessResult result = run_process(command);
  if (result.ok()) return std::move(result.output);
  std::string why = "it is neither device-tree source nor a blob";
  for (const std::string& line : split(result.errors, "\n")) {
    if (line.find("rror") == std::string::npos && line.find("ERROR") == std::string::npos) continue;
    why = line;
    break;
  }
  throw InputError(fmt::format("bad device tree {}: {}", source.string(), why));
}

// As in Linux's build, the C preprocessor goes first.
std::string compile_source(const fs::path& path, const fs::path& linux_tree) {
  const fs::path source = fs::absolute(path);
  Arguments preprocess{"gcc",
                       "-E",
                       "-w",
                       "-nostdinc",
                       "-undef",
                       "-D__DTS__",
                       "-I" + api_folder().string(),
                       "-I" + (data_folder() / "boards").string()};
  if (!linux_tree.empty()) preprocess.push_back("-I" + device_headers_of(linux_tree).string());
  const ScratchFolder scratch;
  write_file(scratch.path() / "source",
             output_of(preprocess + Arguments{"-x", "assembler-with-cpp", source}, path));
  return output_of({"dtc", "-q", "-@", "-I", "dts", "-O", "dtb", "-i", source.parent_path(),
                    scratch.path() / "source"},
                   path);
}

Blob load(const fs::path& path, const fs::path& linux_tree) {
  std::string bytes = read_file(path);
  if (bytes.empty())
    throw InputError(fmt::format("bad device tree {}: the file is empty", path.string()));
  if (!bytes.starts_with("\xd0\x0d\xfe\xed")) bytes = compile_source(path, linux_tree);
  Blob blob(bytes.begin(), bytes.end());
  if (const int error = fdt_check_full(blob.data(), blob.size())) {
    throw InputError(fmt::format("bad device tree {}: the blob is damaged ({})", path.string(),
                                 fdt_strerror(error)));
  }
  return blob;
}

// libfdt only says that something was not found.
void check_labels(const Blob& tree, const Blob& overlay, const fs::path& path) {
  const int symbols = fdt_path_offset(tree.data(), "/__symbols__");
  int property = 0;
  fdt_for_each_property_offset(property, overlay.data(),
                               fdt_path_offset(overlay.data(), "/__fixups__")) {
    const char* label = nullptr;
    fdt_getprop_by_offset(overlay.data(), property, &label, nullptr);
    if (!fdt_getprop(tree.data(), symbols, label, nullptr)) {
      throw InputError(
          fmt::format("bad overlay {}: the board has no label '{}'", path.string(), label));
    }
  }
}

void apply_overlay(Blob& tree, Blob overlay, const fs::path& path) {
  bool has_fragment = false;
  int node = 0;
  fdt_for_each_subnode(node, overlay.data(), 0) {
    has_fragment = has_fragment || fdt_subnode_offset(overlay.data(), node, "__overlay__") >= 0;
  }
  if (!has_fragment) {
    throw InputError(
        fmt::format("bad overlay {}: it changes nothing; after /plugin/; it needs a block such as "
                    "&soc {{ ... }}; or &{{/}} {{ ... }};",
                    path.string()));
  }
  check_labels(tree, overlay, path);
  // Each of the overlay's labels gains the path of its target, so it can grow as it is applied.
  tree.resize(tree.size() + 4 * overlay.size());
  int error = fdt_open_into(tree.data(), tree.data(), static_cast<int>(tree.size()));
  if (!error) error = fdt_overlay_apply(tree.data(), overlay.data());
  if (error == -FDT_ERR_NOTFOUND)
    throw InputError(
        fmt::format("bad overlay {}: the board has no node at its target path", path.string()));
  if (error)
    throw InputError(fmt::format("bad overlay {}: {}", path.string(), fdt_strerror(error)));
}

}  // namespace

Blob load_device_tree(const fs::path& board, const std::vector<fs::path>& overlays,
                      const fs::path& linux_tree) {
  Blob tree = load(board.empty() ? data_folder() / "default.dtb" : board, linux_tree);
  for (const fs::path& overlay : overlays) apply_overlay(tree, load(overlay, linux_tree), overlay);
  return tree;
}

bool enable_device(std::vector<uint8_t>& tree, const char* compatible) {
  tree.resize(tree.size() + 64);
  fdt_open_into(tree.data(), tree.data(), static_cast<int>(tree.size()));
  return !fdt_setprop_string(
      tree.data(), fdt_node_offset_by_compatible(tree.data(), -1, compatible), "status", "okay");
}

}  // namespace drydock
