#include <algorithm>
#include <set>

#include "kernel/model/nodes.h"
#include "kernel/module/loader.h"
#include "linux/slab.h"

namespace drydock {
namespace {

constexpr size_t kLongestString = 1024;

// The strings that param_set_charp() made, as against the literals that modules start with.
std::set<const void*> copied_strings;

template <class T>
T& variable(const kernel_param* param) {
  return *static_cast<T*>(param->arg);
}

int print(char* buffer, const std::string& value) {
  return scnprintf(buffer, PAGE_SIZE, "%s\n", value.c_str());
}

void free_string(void* arg) {
  if (const char* text = *static_cast<char**>(arg); copied_strings.erase(text)) kfree(text);
}

kernel_param element(const kparam_array& array, size_t index) {
  return {.ops = array.ops, .arg = static_cast<char*>(array.elem) + index * array.elemsize};
}

unsigned element_count(const kparam_array& array) { return array.num ? *array.num : array.max; }

int set_array(const char* text, const kernel_param* param) {
  const kparam_array& array = *param->arr;
  std::string values = text;
  unsigned count = 0;
  for (char* rest = values.data(); rest; ++count) {
    if (count == array.max) return -EINVAL;
    const kernel_param one = element(array, count);
    if (const int error = array.ops->set(strsep(&rest, ","), &one)) return error;
  }
  if (array.num) *array.num = count;
  return 0;
}

int get_array(char* buffer, const kernel_param* param) {
  std::string values;
  for (unsigned i = 0; i < element_count(*param->arr); ++i) {
    const kernel_param one = element(*param->arr, i);
    const int length = one.ops->get(buffer, &one);
    if (length < 1) return length;
    values.append(i ? "," : "").append(buffer, length - 1);
  }
  return values.empty() ? 0 : print(buffer, values);
}

void free_array(void* arg) {
  const auto& array = *static_cast<kparam_array*>(arg);
  for (unsigned i = 0; array.ops->free && i < array.max; ++i)
    array.ops->free(element(array, i).arg);
}

}  // namespace

#define DEFINE_NUMBER_PARAMETER(name, parse)                                    \
  int param_set_##name(const char* text, const kernel_param* param) {           \
    return parse(text, 0, &variable<__param_type_##name>(param));               \
  }                                                                             \
  int param_get_##name(char* buffer, const kernel_param* param) {               \
    return print(buffer, std::to_string(variable<__param_type_##name>(param))); \
  }                                                                             \
  const kernel_param_ops param_ops_##name { .set = param_set_##name, .get = param_get_##name }

DEFINE_NUMBER_PARAMETER(byte, kstrtou8);
DEFINE_NUMBER_PARAMETER(short, kstrtos16);
DEFINE_NUMBER_PARAMETER(ushort, kstrtou16);
DEFINE_NUMBER_PARAMETER(int, kstrtoint);
DEFINE_NUMBER_PARAMETER(uint, kstrtouint);
DEFINE_NUMBER_PARAMETER(long, kstrtol);
DEFINE_NUMBER_PARAMETER(ulong, kstrtoul);
DEFINE_NUMBER_PARAMETER(ullong, kstrtoull);

int param_set_bool(const char* text, const kernel_param* param) {
  return kstrtobool(text ? text : "1", &variable<bool>(param));
}

int param_set_bint(const char* text, const kernel_param* param) {
  bool value = false;
  const int error = kstrtobool(text ? text : "1", &value);
  if (!error) variable<int>(param) = value;
  return error;
}

int param_get_bint(char* buffer, const kernel_param* param) { return param_get_int(buffer, param); }

int param_get_bool(char* buffer, const kernel_param* param) {
  return print(buffer, variable<bool>(param) ? "Y" : "N");
}

int param_set_charp(const char* text, const kernel_param* param) {
  if (std::strlen(text) > kLongestString) return -ENOSPC;
  char* copy = kstrdup(text, GFP_KERNEL);
  if (!copy) return -ENOMEM;
  free_string(param->arg);
  copied_strings.insert(variable<char*>(param) = copy);
  return 0;
}

int param_get_charp(char* buffer, const kernel_param* param) {
  return scnprintf(buffer, PAGE_SIZE, "%s\n", variable<char*>(param));
}

int param_set_copystring(const char* text, const kernel_param* param) {
  if (std::strlen(text) >= param->str->maxlen) return -ENOSPC;
  sized_strscpy(param->str->string, text, param->str->maxlen);
  return 0;
}

int param_get_string(char* buffer, const kernel_param* param) {
  return print(buffer, param->str->string);
}

const kernel_param_ops param_ops_bint{KERNEL_PARAM_OPS_FL_NOARG, param_set_bint, param_get_bint};
const kernel_param_ops param_ops_bool{KERNEL_PARAM_OPS_FL_NOARG, param_set_bool, param_get_bool};
const kernel_param_ops param_ops_charp{0, param_set_charp, param_get_charp, free_string};
const kernel_param_ops param_ops_string{0, param_set_copystring, param_get_string};
const kernel_param_ops param_array_ops{0, set_array, get_array, free_array};

int set_parameters(const module& owner, const std::vector<std::string>& parameters) {
  for (const std::string& word : parameters) {
    const size_t equals = word.find('=');
    const char* value = equals == std::string::npos ? nullptr : &word[equals + 1];
    std::string name = word.substr(0, equals);
    std::ranges::replace(name, '-', '_');
    const kernel_param* param = std::find_if(
        owner.kp, owner.kp_end, [&](const kernel_param& each) { return each.name == name; });
    if (param == owner.kp_end) {
      pr_warn("%s: unknown parameter '%s' ignored\n", owner.name, name.c_str());
      continue;
    }
    const bool lacks_value = !value && !(param->ops->flags & KERNEL_PARAM_OPS_FL_NOARG);
    if (const int error = lacks_value ? -EINVAL : param->ops->set(value, param)) {
      pr_err("%s: '%s' is not valid for parameter '%s'\n", owner.name, value ? value : "",
             name.c_str());
      return error;
    }
  }
  return 0;
}

void publish_parameters(const module& owner) {
  kernfs_node& dir = *sysfs_root().find("module")->add(owner.name, S_IFDIR | 0755);
  add_text_file(dir, "refcnt", [&owner] { return std::to_string(owner.refcnt) + "\n"; });
  for (const kernel_param& param : std::span(owner.kp, owner.kp_end)) {
    if (!param.perm) continue;
    dir.add("parameters", S_IFDIR | 0755);
    kernfs_node& file = *dir.find("parameters")->add(param.name, S_IFREG | param.perm);
    file.show = [&param](std::string& text) {
      return param.ops->get
                 ? show_page(text, [&](char* buffer) { return param.ops->get(buffer, &param); })
                 : -EPERM;
    };
    file.store = [&param](const std::string& text) -> ssize_t {
      const int error = param.ops->set ? param.ops->set(text.c_str(), &param) : -EPERM;
      return error ? error : std::ssize(text);
    };
  }
}

void free_parameters(const module& owner) {
  sysfs_root().find("module")->remove(owner.name);
  for (const kernel_param& param : std::span(owner.kp, owner.kp_end)) {
    if (param.ops->free) param.ops->free(param.arg);
  }
}

}  // namespace drydock
