// From a mount's options to a file system's root, by fs_context or by the older mount operation.
#include "fs/vfs.h"
#include "kernel/lib/format.h"
#include "linux/blkdev.h"
#include "linux/fs_parser.h"
#include "linux/slab.h"

namespace drydock {
namespace {

using Fill = int (*)(super_block*, fs_context*);

int give_option(fs_context& context, const std::string& option) {
  const size_t equals = option.find('=');
  const std::string key(option.substr(0, equals));
  fs_parameter parameter{key.c_str(), fs_value_is_flag};
  if (equals != option.npos) {
    parameter = {key.c_str(), fs_value_is_string, kstrdup(&option[equals + 1], GFP_KERNEL),
                 option.size() - equals - 1};
    if (!parameter.string) return -ENOMEM;
  }
  const int error =
      context.ops->parse_param ? context.ops->parse_param(&context, &parameter) : -ENOPARAM;
  kfree(parameter.string);
  return error == -ENOPARAM ? invalfc(&context, "Unknown parameter '%s'", key.c_str())
                            : std::min(error, 0);
}

int use_context(fs_context& context, const std::string& options) {
  int error = context.fs_type->init_fs_context(&context);
  if (error) return error;
  for (size_t start = 0; !error && start < options.size();) {
    const std::string option = options.substr(start, options.find(',', start) - start);
    start += option.size() + 1;
    if (!option.empty()) error = give_option(context, option);
  }
  const auto finish = context.root ? context.ops->reconfigure : context.ops->get_tree;
  if (!error && finish) error = finish(&context);
  if (context.ops->free) context.ops->free(&context);
  return error;
}

// mount(options, fill) is one of the mount_*() functions.
template <class Mount>
int get_tree(fs_context& context, Fill fill, Mount mount) {
  std::pair request(&context, fill);
  dentry* root = mount(&request, [](super_block* sb, void* given, int /*silent*/) {
    const auto [own, filler] = *static_cast<decltype(request)*>(given);
    sb->s_fs_info = std::exchange(own->s_fs_info, nullptr);
    return filler(sb, own);
  });
  if (!IS_ERR(root)) context.root = root;
  return PTR_ERR_OR_ZERO(root);
}

int parse_value(const fs_parameter_spec& spec, const char* text, fs_parse_result& result) {
  if (!text || spec.type == fs_param_flag)
    return !text && spec.type == fs_param_flag ? (result.boolean = true, 0) : -EINVAL;
  switch (spec.type) {
    case fs_param_bool: return kstrtobool(text, &result.boolean);
    case fs_param_u32: return kstrtouint(text, spec.base, &result.uint_32);
    case fs_param_s32: return kstrtoint(text, 0, &result.int_32);
    case fs_param_u64: return kstrtoull(text, 0, &result.uint_64);
    case fs_param_enum:
      for (const constant_table* each = spec.constants; each->name; ++each) {
        if (std::string_view(text) == each->name) return result.int_32 = each->value, 0;
      }
      return -EINVAL;
    default: return *text ? 0 : -EINVAL;
  }
}

}  // namespace

dentry* mount_type(file_system_type& type, int flags, const std::string& source,
                   std::string options) {
  if (!type.init_fs_context)
    return type.mount(&type, flags, source.c_str(), options.empty() ? nullptr : options.data());
  fs_context context{
      .fs_type = &type, .source = source.c_str(), .sb_flags = static_cast<unsigned>(flags)};
  const int error = use_context(context, options);
  return error ? error_pointer(error) : context.root;
}

int reconfigure(super_block& sb, int flags, const std::string& options) {
  fs_context context{.fs_type = sb.s_type,
                     .root = sb.s_root,
                     .sb_flags = static_cast<unsigned>(flags),
                     .purpose = FS_CONTEXT_FOR_RECONFIGURE};
  return sb.s_type->init_fs_context ? use_context(context, options) : 0;
}

int get_tree_nodev(fs_context* fc, Fill fill) {
  return get_tree(*fc, fill, [fc](void* options, fill_super_t filler) {
    return mount_nodev(fc->fs_type, fc->sb_flags, options, filler);
  });
}

int get_tree_single(fs_context* fc, Fill fill) {
  return get_tree(*fc, fill, [fc](void* options, fill_super_t filler) {
    return mount_single(fc->fs_type, fc->sb_flags, options, filler);
  });
}

int get_tree_bdev(fs_context* fc, Fill fill) {
  return get_tree(*fc, fill, [fc](void* options, fill_super_t filler) {
    return mount_bdev(fc->fs_type, fc->sb_flags, fc->source, options, filler);
  });
}

int fs_parse(fs_context* fc, const fs_parameter_spec* table, fs_parameter* param,
             fs_parse_result* result) {
  *result = {};
  for (; table->name; ++table) {
    if (std::string_view(param->key) != table->name) continue;
    return parse_value(*table, param->string, *result)
               ? invalfc(fc, "Bad value for '%s'", param->key)
               : table->opt;
  }
  return -ENOPARAM;
}

}  // namespace drydock
