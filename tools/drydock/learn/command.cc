// `drydock learn`. A lesson's sources hold both its solution and its starting point, which differ
// where they test STARTING_POINT. Progress is kept in hidden files of the learner's folder.
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <sstream>
#include <utility>

#include "soc/error.h"
#include "tools/drydock/build/cache.h"
#include "tools/drydock/command_line.h"
#include "tools/drydock/learn/lesson.h"
#include "tools/drydock/status.h"

namespace drydock {
namespace {

struct LearnOptions {
  std::string lesson;
  fs::path folder;
  bool hint = false;
  bool solution = false;
  RecordingOptions recording;
};

// Inside a lesson's folder, the others are beside it.
fs::path default_folder() {
  const fs::path here = fs::current_path().filename();
  return !here.empty() && fs::exists(data_folder() / "lessons" / here / "check") ? ".." : "";
}

std::vector<Lesson> all_lessons(const fs::path& folder) {
  std::vector<Lesson> lessons;
  for (const fs::path& source : fs::directory_iterator(fs::canonical(data_folder() / "lessons"))) {
    if (!fs::is_directory(source)) continue;
    const std::string text = read_text(source / "README.md");
    lessons.push_back({std::stoi(source.filename()), text.substr(2, text.find('\n') - 2), source,
                       folder / source.filename()});
  }
  std::ranges::sort(lessons, {}, &Lesson::number);
  return lessons;
}

const Lesson& find_lesson(const std::vector<Lesson>& lessons, std::string wanted) {
  if (wanted.ends_with('/')) wanted.pop_back();
  for (const Lesson& each : lessons) {
    const std::string name = each.source.filename();
    if (wanted == std::to_string(each.number) || wanted == name || wanted == name.substr(0, 2) ||
        wanted == name.substr(3))
      return each;
  }
  throw InputError(fmt::format("there is no lesson '{}'; they are numbered from 1 to {}", wanted,
                               lessons.size()));
}

std::vector<fs::path> handed_out(const Lesson& lesson) {
  std::vector<fs::path> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(lesson.source)) {
    if (!entry.is_directory() && entry.path().filename() != "hints.txt")
      names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

// Does what the preprocessor would with the conditionals on STARTING_POINT, which hold no others.
std::string version_of(const std::string& source, bool is_starting_point) {
  std::string kept;
  bool inside = false;
  bool keeping = true;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    if (line == "#ifdef STARTING_POINT" || line == "#ifndef STARTING_POINT") {
      inside = true;
      keeping = line.starts_with("#ifdef") == is_starting_point;
    } else if (inside && line == "#else") {
      keeping = !keeping;
    } else if (inside && line == "#endif") {
      inside = false;
      keeping = true;
    } else if (keeping) {
      kept += line + '\n';
    }
  }
  return kept;
}

// Only the files that are missing, so that nobody's work is lost. Gives their names.
std::string hand_out(const Lesson& lesson, const fs::path& folder, bool is_starting_point) {
  std::string written;
  fs::create_directories(folder);
  for (const fs::path& name : handed_out(lesson)) {
    if (fs::exists(fs::symlink_status(folder / name))) continue;
    const std::string bytes = read_file(lesson.source / name);
    write_file(folder / name,
               name.extension() == ".png" ? bytes : version_of(bytes, is_starting_point));
    written += " " + name.string();
  }
  return written;
}

std::string fingerprint(const Lesson& lesson) {
  Hash hash;
  for (const fs::path& name : handed_out(lesson))
    hash.add(fs::exists(lesson.folder / name) ? read_file(lesson.folder / name) : "");
  return hash.hex();
}

std::string_view progress(const Lesson& lesson) {
  if (!fs::exists(lesson.folder)) return "";
  if (!fs::exists(lesson.folder / ".passed")) return "started";
  return read_file(lesson.folder / ".passed") == fingerprint(lesson) ? "passed" : "edited";
}

int list(const std::vector<Lesson>& lessons) {
  for (const Lesson& each : lessons)
    fmt::print("{:2}  {:7}  {}\n", each.number, progress(each), each.title);
  const auto is_passed = [](const Lesson& each) { return progress(each) == "passed"; };
  fmt::print("\n{} of {} passed.", std::ranges::count_if(lessons, is_passed), lessons.size());
  if (const auto next = std::ranges::find_if_not(lessons, is_passed); next != lessons.end()) {
    fmt::print(" `drydock learn {0}` {1} lesson {0}.", next->number,
               progress(*next).empty() ? "starts" : "checks");
  }
  fmt::print("\n");
  return kSuccess;
}

int start(const Lesson& lesson) {
  const std::string written = hand_out(lesson, lesson.folder, true);
  fmt::print("{}\nWrote to {}:{}\nEdit them, and check your work with `drydock learn {}`.\n",
             read_text(lesson.source / "README.md"), lesson.folder.string(), written,
             lesson.number);
  return kSuccess;
}

// Each call shows one more.
int give_hints(const Lesson& lesson) {
  const std::string text = read_text(lesson.source / "hints.txt");
  const fs::path record = lesson.folder / ".hints";
  const size_t wanted =
      1 + (fs::exists(record) ? std::strtoul(read_file(record).c_str(), nullptr, 10) : 0);
  size_t shown = 0;
  size_t at = 0;
  for (size_t end = 0; shown < wanted && at < text.size(); at = end + 2) {
    end = std::min(text.find("\n\n", at), text.size() - 1);
    fmt::print("Hint {}: {}\n", ++shown, text.substr(at, end - at));
  }
  write_file(record, std::to_string(shown));
  if (at >= text.size())
    fmt::print("That is all of them. `drydock learn {} --solution` has the rest.\n", lesson.number);
  return kSuccess;
}

int give_solution(const Lesson& lesson) {
  const fs::path folder = lesson.folder / "solution";
  hand_out(lesson, folder, false);
  fmt::print("The solution is in {}. Your own files are as they were.\n", folder.string());
  return kSuccess;
}

int check(const Lesson& lesson, const LearnOptions& options, size_t lessons) {
  if (const std::string written = hand_out(lesson, lesson.folder, true); !written.empty())
    fmt::print("These were missing, and are back at their starting point:{}\n", written);
  std::vector<fs::path> inputs;
  for (const fs::path& name : handed_out(lesson)) inputs.push_back(lesson.folder / name);
  check_outputs({options.recording.report, options.recording.trace}, inputs);
  fmt::print("Lesson {}. {}\n", lesson.number, lesson.title);
  std::fflush(stdout);
  const std::string checked = fingerprint(lesson);
  const int status = check_lesson(lesson, options.recording);
  if (status) {
    fs::remove(lesson.folder / ".passed");
    fmt::print("Not yet. Add --hint for a hint, or --report FILE.html to look into the run.\n");
    return status;
  }
  write_file(lesson.folder / ".passed", checked);
  if (std::cmp_equal(lesson.number, lessons)) {
    fmt::print("Passed, and that was the last lesson.\n");
  } else {
    fmt::print("Passed. `drydock learn {}` is next.\n", lesson.number + 1);
  }
  return kSuccess;
}

int learn(const LearnOptions& options) {
  const std::vector<Lesson> lessons =
      all_lessons(options.folder.empty() ? default_folder() : options.folder);
  const bool asks_for_more = options.hint || options.solution || options.recording.is_wanted();
  if (options.lesson.empty()) {
    if (asks_for_more) throw InputError("which lesson? Give its number");
    return list(lessons);
  }
  const Lesson& lesson = find_lesson(lessons, options.lesson);
  if (!fs::exists(lesson.folder)) {
    if (!asks_for_more) return start(lesson);
    hand_out(lesson, lesson.folder, true);
  }
  if (options.hint) return give_hints(lesson);
  return options.solution ? give_solution(lesson) : check(lesson, options, lessons.size());
}

void declare(Command& command) {
  static LearnOptions options;
  command.text("lesson", "LESSON", options.lesson,
               "A lesson's number. The first time starts it, and later ones check your work");
  command.flag("--hint", options.hint, "Give one more hint");
  command.flag("--solution", options.solution, "Write the solution beside your own files");
  command.text("--folder", "FOLDER", options.folder,
               "Where the lessons' folders are; by default, here");
  declare_recording_options(command, options.recording);
  command.runs([] { return learn(options); });
}

const CommandDefinition kLearn("learn", "List, start and check the lessons on object-oriented C",
                               declare);

}  // namespace
}  // namespace drydock
