#include "tools/drydock/host/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <memory>
#include <utility>

#include "soc/error.h"
#include "tools/drydock/host/interrupt.h"
#include "tools/drydock/host/text.h"

namespace drydock {
namespace {

constexpr size_t kLargestFile = 64 << 20;
constexpr int kMostLinks = 40;

int standard_output_error;

// Follows symbolic links to the file that they name, whether or not it exists yet.
fs::path resolve(fs::path path) {
  std::error_code error;
  for (int i = 0; i < kMostLinks && fs::is_symlink(path, error); ++i)
    path = path.parent_path() / fs::read_symlink(path);
  return fs::weakly_canonical(fs::absolute(path), error);
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code error;
  if (a.empty() || b.empty() || fs::is_other(a, error)) return false;
  return fs::equivalent(a, b, error) || resolve(a) == resolve(b);
}

mode_t default_mode() {
  const mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

}  // namespace

fs::path& data_folder() {
  static fs::path folder = fs::read_symlink("/proc/self/exe").parent_path() / "share/drydock";
  return folder;
}

fs::path cache_folder() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  if (cache && *cache) return fs::absolute(cache) / "drydock";
  if (home && *home) return fs::absolute(home) / ".cache/drydock";
  throw InputError("there is nowhere to build: set HOME or XDG_CACHE_HOME");
}

void throw_file_error(const fs::path& path) {
  throw InputError(fmt::format("{}: {}", path.string(), std::strerror(errno)));
}

std::string read_file(const fs::path& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) throw_file_error(path);
  std::string contents;
  std::array<char, BUFSIZ> block{};
  while (const size_t size = std::fread(block.data(), 1, block.size(), file.get())) {
    contents.append(block.data(), size);
    if (contents.size() > kLargestFile)
      throw InputError(path.string() + ": larger than the limit of 64 MiB");
  }
  if (std::ferror(file.get())) throw_file_error(path);
  return contents;
}

std::string read_text(const fs::path& path) {
  std::string text = read_file(path);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    throw InputError(path.string() + ": this is UTF-16; save it as UTF-8");
  return with_plain_lines(std::move(text));
}

void write_file(const fs::path& path, std::string_view contents) {
  OutputFile file(path);
  file.write(contents);
  file.commit();
}

void check_outputs(const std::vector<fs::path>& outputs, const std::vector<fs::path>& inputs) {
  for (const fs::path& output : outputs) {
    for (const fs::path& input : inputs) {
      if (is_same_file(output == "-" ? "/dev/stdout" : output,
                       input == "-" ? "/dev/stdin" : input)) {
        throw InputError(
            fmt::format("{} is an input, so it cannot also be written", output.string()));
      }
    }
    for (const fs::path* other = outputs.data(); other != &output; ++other) {
      if (is_same_file(output, *other))
        throw InputError(fmt::format("{} is named for two different outputs", output.string()));
    }
  }
}

bool OutputFile::is_standard_output(const fs::path& path) {
  struct stat named{};
  struct stat standard{};
  return path == "-" || (stat(path.c_str(), &named) == 0 && !S_ISCHR(named.st_mode) &&
                         fstat(STDOUT_FILENO, &standard) == 0 && named.st_dev == standard.st_dev &&
                         named.st_ino == standard.st_ino);
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  struct stat existing{};
  const bool exists = stat(path_.c_str(), &existing) == 0;
  int fd = -1;
  if (is_standard_output(path_)) {
    fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  } else if (exists && !S_ISREG(existing.st_mode)) {
    fd = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (exists ? access(path_.c_str(), W_OK) == 0 : errno == ENOENT) {
    target_ = resolve(path_);
    temporary_ = target_.parent_path() / ".drydock-XXXXXX";
    fd = mkostemp(temporary_.data(), O_CLOEXEC);
    if (fd >= 0) {
      remove_if_killed(temporary_.c_str());
      fchmod(fd, exists ? existing.st_mode : default_mode());
    }
  }
  if (fd < 0) throw_file_error(path_);
  stream_ = fdopen(fd, "wb");
}

OutputFile::~OutputFile() {
  if (stream_) std::fclose(stream_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
  keep_if_killed(temporary_.c_str());
}

void OutputFile::note_error() const {
  if (!error_) error_ = errno;
  if (!interrupted) interrupted = SIGPIPE;
}

void OutputFile::flush() const {
  if (std::fflush(stream_)) note_error();
}

void OutputFile::commit() {
  if (std::fclose(std::exchange(stream_, nullptr)) && !error_) error_ = errno;
  if (!error_ && !temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()))
    error_ = errno;
  errno = error_;
  if (error_) throw_file_error(path_ == "-" ? "standard output" : path_);
  keep_if_killed(temporary_.c_str());
  temporary_.clear();
}

int write_at_once(FILE* stream, std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() && !std::fflush(stream))
    return 0;
  if (errno == EINTR) {
    std::clearerr(stream);
  } else if (stream == stdout) {
    standard_output_error = errno;
    if (!interrupted) interrupted = SIGPIPE;
  }
  return errno;
}

void throw_if_output_lost() {
  if ((errno = standard_output_error)) throw_file_error("standard output");
}

ScratchFolder::ScratchFolder() {
  fs::create_directories(cache_folder());
  std::string pattern = cache_folder() / "scratch-XXXXXX";
  if (!mkdtemp(pattern.data())) throw_file_error(cache_folder());
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace drydock
