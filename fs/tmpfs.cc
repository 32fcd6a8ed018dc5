// The two ways to mount a ramfs. tmpfs has limits, and with no swap is otherwise the same thing.
#include "fs/vfs.h"
#include "kernel/mm/usage.h"
#include "linux/fs_parser.h"

namespace drydock {
namespace {

enum Option : u8 { kSize, kInodes, kMode };

const std::array<fs_parameter_spec, 4> kOptions{{fsparam_string("size", kSize),
                                                 fsparam_string("nr_inodes", kInodes),
                                                 fsparam_u32oct("mode", kMode)}};
const std::span kRamfsOptions = std::span(kOptions).subspan(kMode);

using Settings = std::array<std::optional<u64>, 3>;

Settings& settings_of(const fs_context* context) {
  return *static_cast<Settings*>(context->fs_private);
}

// With a suffix of k, m or g, or as a percentage of `whole`.
std::optional<u64> parse_amount(std::string digits, u64 whole) {
  const size_t suffix = std::string_view("kKmMgG%").find(digits.back());
  if (suffix != digits.npos) digits.pop_back();
  unsigned number = 0;
  if (kstrtouint(digits.c_str(), 10, &number)) return std::nullopt;
  return suffix == digits.npos ? number
         : suffix == 6         ? whole * number / 100
                               : u64{number} << (suffix / 2 + 1) * 10;
}

int parse_option(fs_context* context, fs_parameter* parameter) {
  fs_parse_result result;
  const int option =
      fs_parse(context, context->fs_type == &ramfs_type ? kRamfsOptions.data() : kOptions.data(),
               parameter, &result);
  if (option < 0) return option;
  std::optional<u64>& setting = settings_of(context)[option];
  setting = option == kMode ? result.uint_32 & 07777
                            : parse_amount(parameter->string, total_pages() * PAGE_SIZE);
  return setting ? 0 : invalfc(context, "Bad value for '%s'", parameter->key);
}

void set_limits(super_block& sb, const Settings& settings) {
  if (settings[kSize]) sb.s_pages.limit = PFN_UP(*settings[kSize]);
  if (settings[kInodes]) sb.s_files.limit = *settings[kInodes];
}

int fill(super_block* sb, fs_context* context) {
  const Settings& settings = settings_of(context);
  const int error = fill_ramfs(sb, nullptr, 0);
  sb->s_files.limit = total_pages();
  set_limits(*sb, settings);
  if (context->fs_type == &tmpfs_type) sb->s_magic = 0x01021994;
  if (settings[kMode]) sb->s_root->d_inode->i_mode = S_IFDIR | *settings[kMode];
  return error;
}

const fs_context_operations kContextOps{
    .free = [](fs_context* context) { delete &settings_of(context); },
    .parse_param = parse_option,
    .get_tree = [](fs_context* context) { return get_tree_nodev(context, fill); },
    .reconfigure =
        [](fs_context* context) {
          return set_limits(*context->root->d_sb, settings_of(context)), 0;
        }};

int init_context(fs_context* context) {
  context->ops = &kContextOps;
  context->fs_private = new Settings;
  return 0;
}

}  // namespace

file_system_type ramfs_type{
    .name = "ramfs", .init_fs_context = init_context, .kill_sb = kill_litter_super};
file_system_type tmpfs_type{
    .name = "tmpfs", .init_fs_context = init_context, .kill_sb = kill_litter_super};

}  // namespace drydock
