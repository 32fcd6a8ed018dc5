// The system calls that load and unload modules. They are here because loading needs the host's
// files.
#include "fs/calls/arguments.h"
#include "kernel/module/loader.h"
#include "tools/drydock/shell/command.h"
#include "tools/drydock/shell/module_image.h"

namespace drydock::shell {
namespace {

// At spaces, except those within double quotes, which are dropped.
Words split_parameters(std::string_view text) {
  Words words(1);
  bool quoted = false;
  for (const char letter : text) {
    quoted ^= letter == '"';
    if (letter == ' ' && !quoted) {
      words.emplace_back();
    } else if (letter != '"') {
      words.back() += letter;
    }
  }
  std::erase(words, "");
  return words;
}

int load_for_program(const std::string& bytes, const std::string& name,
                     const std::string& parameters) {
  std::optional<ModuleFile> module;
  std::string why;
  try {
    module = copy_out(bytes, name);
  } catch (const Error& error) {
    why = error.what();
  }
  if (!module) pr_err("%s\n", why.c_str());
  return module ? load_module(std::move(*module), split_parameters(parameters)) : -ENOEXEC;
}

int init_module_call(const void* image, size_t size, const std::string& parameters) {
  if (size > kLargestModule) return -EFBIG;
  std::string bytes(size, '\0');
  read_user(bytes.data(), image, size);
  return load_for_program(bytes, "the module", parameters);
}

int finit_module_call(const Descriptor& input, const std::string& parameters) {
  std::string bytes(std::min<size_t>(input->f_inode->i_size, kLargestModule + 1), '\0');
  loff_t pos = 0;
  checked(kernel_read(input.opened.get(), bytes.data(), bytes.size(), &pos));
  return load_for_program(bytes, path_text(input->f_path), parameters);
}

const SystemCalls kCalls([] {
  return std::vector<SystemCall>{
      {"init_module", 128, 105, init_module_call},
      {"finit_module", 379, 273, finit_module_call},
      {"delete_module", 129, 106, +[](const std::string& name) { return unload_module(name); }}};
});

}  // namespace
}  // namespace drydock::shell
