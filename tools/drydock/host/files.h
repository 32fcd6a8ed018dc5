// The host's files. Every failure is an InputError that names the path and the cause.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

namespace drydock {

namespace fs = std::filesystem;

// Where the program finds its headers, board and built-in drivers.
fs::path& data_folder();
// The user's cache, which may be deleted at any time.
fs::path cache_folder();

[[noreturn]] void throw_file_error(const fs::path& path);

// Refuses a file of more than 64 MiB.
std::string read_file(const fs::path& path);
// Also drops a byte-order mark, ends lines with a newline alone, and refuses UTF-16.
std::string read_text(const fs::path& path);
void write_file(const fs::path& path, std::string_view contents);

// Throws if writing one of `outputs` would destroy an input or another output. Skips empty paths.
void check_outputs(const std::vector<fs::path>& outputs, const std::vector<fs::path>& inputs);

// A file that takes its name only when it is complete, so a run that fails harms no earlier one.
// Standard output ("-"), a device or a pipe is written in place.
class OutputFile {
 public:
  explicit OutputFile(fs::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  // A failure sets `interrupted`, so that the run ends, and commit() then gives the reason.
  void write(std::string_view bytes) const {
    if (fwrite_unlocked(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) note_error();
  }
  void flush() const;
  bool failed() const { return error_; }
  void commit();

  static bool is_standard_output(const fs::path& path);

 private:
  void note_error() const;

  fs::path path_;
  fs::path target_;
  std::string temporary_;

  FILE* stream_ = nullptr;
  mutable int error_ = 0;
};

// For what the board prints as it runs. Gives 0 or an errno. If standard output fails, that sets
// `interrupted`, and throw_if_output_lost() then gives the reason.
int write_at_once(FILE* stream, std::string_view bytes);
void throw_if_output_lost();

// A new folder in the cache, which is removed with all that is in it.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace drydock
