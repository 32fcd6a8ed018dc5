#include "tools/drydock/run/job.h"

#include <algorithm>

#include "soc/error.h"
#include "tools/drydock/build/builder.h"
#include "tools/drydock/command_line.h"
#include "tools/drydock/host/text.h"
#include "tools/drydock/run/console.h"
#include "tools/drydock/run/supervisor.h"
#include "tools/drydock/shell/interpreter.h"

namespace drydock {
namespace {

constexpr size_t kMostBytes = 512 << 20;

bool is_module_source(const fs::path& source) {
  return fs::is_directory(source) ? fs::exists(source / "Kbuild") || fs::exists(source / "Makefile")
                                  : source.extension() == ".c";
}

}  // namespace

void declare_job_options(Command& command, JobOptions& options) {
  command.option(
      "-c", "COMMANDS", [&options](const std::string& given) { options.commands = given; },
      "Run these commands in place of a script");
  command.list(
      "files", "[SCRIPT] FILE", options.operands,
      "The script, and files for /job. A C file or a Kbuild folder arrives there as NAME.ko");
}

Job::Job(const JobOptions& options, const BoardOptions& board) {
  std::span files(options.operands);
  if (options.commands) {
    script_ = shell::parse_script(with_plain_lines(*options.commands), "-c");
  } else if (!files.empty()) {
    script_ = shell::parse_script(read_text(files[0]), files[0].string());
    files = files.subspan(1);
  }
  for (const fs::path& source : files) add(source, board);
  std::ranges::sort(entries_, {}, &Entry::name);
  const auto twin = std::ranges::adjacent_find(entries_, {}, &Entry::name);
  if (twin != entries_.end()) throw InputError("two of the files would both be " + twin->name);
}

void Job::add(const fs::path& source, const BoardOptions& board) {
  if (is_module_source(source)) {
    for (const BuiltModule& built : build_modules(
             {.sources = {source}, .linux_tree = board.linux_tree, .checks = board.checks}))
      add_entry(built.path, "/job/" + built.name + ".ko");
  } else {
    add_entry(source,
              "/job" / (fs::is_directory(source) ? fs::canonical(source) : source).filename());
  }
}

// Links inside a folder are left out: they could lead to files that were not handed over.
void Job::add_entry(const fs::path& source, const std::string& name) {
  if (!fs::is_directory(source)) {
    std::string contents = read_file(source);
    contents.shrink_to_fit();
    if ((bytes_ += contents.size()) > kMostBytes)
      throw InputError(source.string() + ": the files for /job pass the limit of 512 MiB in all");
    return entries_.push_back(
        {name, std::move(contents),
         (fs::status(source).permissions() & fs::perms::owner_exec) != fs::perms::none});
  }
  entries_.push_back({name});
  for (const fs::directory_entry& child : fs::directory_iterator(source)) {
    if (!child.is_symlink() && (child.is_directory() || child.is_regular_file()))
      add_entry(child, name / child.path().filename());
  }
}

void Job::install() const {
  for (const Entry& entry : entries_) {
    if (entry.contents) {
      const FileRef made(
          fget(shell::File(entry.name, O_WRONLY | O_CREAT | O_TRUNC, entry.executable ? 0777 : 0666)
                   .fd));
      const ssize_t size =
          kernel_write(made.get(), entry.contents->data(), entry.contents->size(), &made->f_pos);
      shell::check(size == std::ssize(*entry.contents) ? 0 : -ENOSPC, entry.name);
    } else {
      const int error = sys_mkdir(entry.name);
      shell::check(error == -EEXIST ? 0 : error, entry.name);
    }
  }
}

int Job::run() const {
  init_file_systems();
  return supervise({.interactive = !script_, .may_wait_for_ever = may_wait_for_ever}, [this] {
    open_console(!script_);
    return shell::guarded([this] {
      install();
      sys_chdir("/job");
      return script_ ? shell::Interpreter().run(*script_) : converse();
    });
  });
}

}  // namespace drydock
