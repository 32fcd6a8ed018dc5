#include "tools/drydock/board/root_files.h"

#include <algorithm>

#include "fs/syscalls.h"
#include "soc/error.h"

namespace drydock {
namespace {

int copy_contents(const fs::path& source, const std::string& name) {
  const std::unique_ptr<FILE, int (*)(FILE*)> input(std::fopen(source.c_str(), "rbe"), std::fclose);
  if (!input) throw_file_error(source);
  file* output = filp_open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0);
  if (IS_ERR(output)) return PTR_ERR_OR_ZERO(output);
  const FileRef held(output);
  static std::array<char, 64 << 10> block;
  for (size_t size = 0; (size = std::fread(block.data(), 1, block.size(), input.get()));) {
    if (kernel_write(output, block.data(), size, &output->f_pos) != static_cast<ssize_t>(size))
      return -ENOSPC;
  }
  if (std::ferror(input.get())) throw_file_error(source);
  return 0;
}

void copy_folder(const fs::path& folder, const std::string& to) {
  std::vector<fs::path> sources(fs::directory_iterator(folder), {});
  std::ranges::sort(sources);
  for (const fs::path& source : sources) {
    const std::string name = to + "/" + source.filename().string();
    const fs::file_status status = fs::symlink_status(source);
    const bool is_link = fs::is_symlink(status), is_folder = fs::is_directory(status);
    Path place;
    const bool exists = !walk_path(name, Links::kKeepLast, place);
    // What would be hidden under /dev, /proc and /sys is left out, as are special files.
    if (exists ? place.mnt != root_mount() || !is_folder
               : !is_link && !is_folder && !fs::is_regular_file(status))
      continue;
    int error = exists      ? 0
                : is_link   ? sys_symlink(fs::read_symlink(source).native(), name)
                : is_folder ? sys_mkdir(name)
                            : copy_contents(source, name);
    if (!error && !(error = walk_path(name, Links::kKeepLast, place)))
      error = sys_chmod(place, static_cast<umode_t>(status.permissions()));
    if (error) {
      throw InputError("--rootfs: " + source.string() + ": " +
                       (error == -ENOSPC ? "the board's memory is full" : std::strerror(-error)));
    }
    if (is_folder) copy_folder(source, name);
  }
}

}  // namespace

void copy_root_files(const fs::path& folder) {
  if (!fs::is_directory(folder))
    throw InputError("--rootfs " + folder.string() + ": expected a folder");
  init_file_systems();
  copy_folder(folder, "");
}

}  // namespace drydock
