// Commands that list, make, copy, move and remove files.
#include <algorithm>
#include <array>
#include <deque>

#include "tools/drydock/host/text.h"
#include "tools/drydock/shell/command.h"

namespace drydock::shell {
namespace {

std::string join(const std::string& dir, const std::string& name) {
  return dir.ends_with('/') ? dir + name : dir + "/" + name;
}

std::string base_name(std::string name) {
  name.erase(name.find_last_not_of('/') + 1);
  return name.substr(name.rfind('/') + 1);
}

std::optional<FileStatus> status_of(FileName name, Links links = Links::kFollow) {
  FileStatus status{};
  return sys_stat(name, status, links) ? std::nullopt : std::optional(status);
}

bool is_directory(FileName name) {
  const auto status = status_of(name);
  return status && S_ISDIR(status->mode);
}

bool is_link(FileName name) {
  const auto status = status_of(name, Links::kKeepLast);
  return status && S_ISLNK(status->mode);
}

std::string link_text(const Place& link) {
  std::string target;
  check(sys_readlink(link, target), link.name);
  return target;
}

Place inside(const Place& dir, const std::string& child) {
  Place place = join(dir.name, child);
  check(place.name.size() < PATH_MAX ? walk_path(dir, Links::kFollow, place.dir) : -ENAMETOOLONG,
        place.name);
  return place;
}

std::string long_listing(const std::string& name, const std::string& shown) {
  FileStatus status{};
  check(sys_stat(name, status, Links::kKeepLast), name);
  std::string mode(1, "?pc?d?b?-?l?s???"[status.mode >> 12]);
  for (int bit = 8; bit >= 0; --bit) mode += status.mode >> bit & 1 ? "xwr"[bit % 3] : '-';
  const bool device = S_ISCHR(status.mode) || S_ISBLK(status.mode);
  std::array<char, 16> date{};
  const time_t seconds = status.mtime.tv_sec;
  std::tm parts{};
  std::strftime(date.data(), date.size(), "%b %e %H:%M", gmtime_r(&seconds, &parts));
  return fmt::format("{} {:4} 0        0        {:>9} {} {}{}\n", mode, status.nlink,
                     device ? fmt::format("{}, {:3}", MAJOR(status.rdev), MINOR(status.rdev))
                            : std::to_string(status.size),
                     date.data(), shown, S_ISLNK(status.mode) ? " -> " + link_text(name) : "");
}

int ls(const Words& words) {
  Options options(words, "1Aadl");
  Words& names = options.operands;
  if (names.empty()) names = {"."};

  const auto show = [&](const std::string& name, const std::string& shown) {
    print(options.has('l') ? long_listing(name, shown) : shown + "\n");
  };
  Words files, directories;
  const int status = for_each(names, [&](const std::string& name) {
    FileStatus found{};
    check(sys_stat(name, found, Links::kKeepLast), name);
    const bool opens =
        !options.has('d') && (options.has('l') ? S_ISDIR(found.mode) : is_directory(name));
    (opens ? directories : files).push_back(name);
  });
  std::ranges::sort(files);
  std::ranges::sort(directories);
  for (const std::string& name : files) show(name, name);
  bool printed = !files.empty();
  return status | for_each(directories, [&](const std::string& dir) {
           if (names.size() > 1)
             print(fmt::format("{}{}:\n", std::exchange(printed, true) ? "\n" : "", dir));
           Words children = list_directory(dir);
           if (options.has('a')) children.insert(children.begin(), {".", ".."});
           for (const std::string& child : children) {
             if (child[0] != '.' || options.has('a') || options.has('A'))
               show(join(dir, child), child);
           }
         });
}

int make_directories(const Words& words) {
  const Options options(words, "p", 1);
  const auto make = [](const Place& dir) {
    check(sys_mkdir(dir), fmt::format("can't create directory '{}'", dir.name));
  };
  return for_each(options.operands, [&](const std::string& name) {
    if (!options.has('p') || name.empty()) return make(name);
    std::optional<Place> dir;
    if (name.starts_with('/')) dir = "/";
    for (const std::string& part : split(name, "/")) {
      dir = dir ? inside(*dir, part) : part;
      if (!is_directory(*dir)) make(*dir);
    }
  });
}

// A tree may be deeper than a task's stack would let a function recurse, so these walk a list.
void remove_tree(const std::string& top, bool recursive) {
  const auto what = [](const Place& each) { return fmt::format("can't remove '{}'", each.name); };
  std::vector<Place> directories;
  for (std::vector<Place> waiting{top}; !waiting.empty();) {
    const Place place = std::move(waiting.back());
    waiting.pop_back();
    FileStatus status{};
    check(sys_stat(place, status, Links::kKeepLast), what(place));
    if (!S_ISDIR(status.mode)) {
      check(sys_unlink(place), what(place));
      continue;
    }
    if (!recursive) throw Error(fmt::format("'{}' is a directory", place.name));
    directories.push_back(place);
    for (const std::string& child : list_directory(place)) waiting.push_back(inside(place, child));
  }
  for (; !directories.empty(); directories.pop_back())
    check(sys_rmdir(directories.back()), what(directories.back()));
}

int rm(const Words& words) {
  const Options options(words, "rRf", 1);
  return for_each(options.operands, [&](const std::string& name) {
    if (base_name(name) == "." || base_name(name) == "..") throw Error("can't remove '.' or '..'");
    if (!options.has('f') || status_of(name, Links::kKeepLast))
      remove_tree(name, options.has('r') || options.has('R'));
  });
}

bool is_inside(FileName inner, FileName outer) {
  Path dir, top;
  std::string last;
  return !walk_to_parent(inner, dir, last) && !walk_path(outer, Links::kFollow, top) &&
         is_within(dir.dentry, top.dentry);
}

[[noreturn]] void refuse_same_file(const Place& from, const Place& to) {
  throw Error(fmt::format("'{}' and '{}' are the same file", from.name, to.name));
}

// Clears the way for a new name, unless a directory has it.
void remove_target(const Place& from, const Place& to) {
  if (Path source, target; !walk_path(from, Links::kKeepLast, source) &&
                           !walk_path(to, Links::kKeepLast, target) &&
                           source.dentry == target.dentry)
    refuse_same_file(from, to);
  sys_unlink(to);
}

// Gives the names in it, if it is a directory.
Words copy_one(const Place& from, const Place& to, bool recursive) {
  FileStatus source{};
  check(sys_stat(from, source, recursive ? Links::kKeepLast : Links::kFollow),
        fmt::format("can't stat '{}'", from.name));
  if (const auto target = status_of(to);
      target && target->dev == source.dev && target->ino == source.ino)
    refuse_same_file(from, to);
  const std::string what = fmt::format("can't create '{}'", to.name);
  if (S_ISDIR(source.mode)) {
    if (!recursive) throw Error(fmt::format("omitting directory '{}'", from.name));
    if (is_inside(to, from)) throw Error(fmt::format("can't copy '{}' into itself", from.name));
    if (!is_directory(to)) check(sys_mkdir(to, source.mode), what);
    return list_directory(from);
  }
  if (S_ISLNK(source.mode)) {
    if (is_link(to)) remove_target(from, to);
    check(sys_symlink(link_text(from), to), what);
  } else if (recursive && !S_ISREG(source.mode)) {
    check(sys_mknod(to, source.mode, source.rdev), what);
  } else {
    const File input(from);
    copy_all(input.fd, File(to, O_WRONLY | O_CREAT | O_TRUNC, source.mode).fd);
  }
  return {};
}

void copy_tree(const std::string& top, const std::string& new_top, bool recursive) {
  for (std::deque<std::pair<Place, Place>> waiting{{top, new_top}}; !waiting.empty();
       waiting.pop_front()) {
    const auto& [from, to] = waiting.front();
    for (const std::string& child : copy_one(from, to, recursive))
      waiting.emplace_back(inside(from, child), inside(to, child));
  }
}

// The last operand is the new name, or a directory for all the others.
int for_each_pair(Words operands,
                  const std::function<void(const std::string&, const std::string&)>& action) {
  const std::string last = operands.back();
  operands.pop_back();
  const bool into = is_directory(last);
  if (!into && operands.size() > 1) throw Error(fmt::format("'{}' is not a directory", last));
  return for_each(operands, [&](const std::string& from) {
    action(from, into ? join(last, base_name(from)) : last);
  });
}

int cp(const Words& words) {
  const Options options(words, "rRaf", 2);
  return for_each_pair(options.operands, [&](const std::string& from, const std::string& to) {
    copy_tree(from, to, options.has('r') || options.has('R') || options.has('a'));
  });
}

int mv(const Words& words) {
  return for_each_pair(Options(words, "f", 2).operands,
                       [](const std::string& from, const std::string& to) {
                         const int error = sys_rename(from, to);
                         check(error == -EXDEV ? 0 : error, fmt::format("can't rename '{}'", from));
                         if (!error) return;
                         // A link is replaced, as by a rename, and not written through.
                         if (is_link(to) && status_of(from, Links::kKeepLast))
                           remove_target(from, to);
                         copy_tree(from, to, true);
                         remove_tree(from, true);
                       });
}

int ln(const Words& words) {
  const Options options(words, "sf", 2);
  return for_each_pair(options.operands, [&](const std::string& from, const std::string& to) {
    if (options.has('f') && (options.has('s') || status_of(from, Links::kKeepLast)))
      remove_target(from, to);
    check(options.has('s') ? sys_symlink(from, to) : sys_link(from, to), to);
  });
}

int read_link(const Words& words) {
  const Options options(words, "f", 1, 1);
  std::string target;
  Path place;
  if (options.has('f') ? walk_path(options.operands[0], Links::kFollow, place)
                       : sys_readlink(options.operands[0], target))
    return 1;
  print((options.has('f') ? path_text(place) : target) + "\n");
  return 0;
}

int make_node(const Words& words) {
  const Words operands = Options(words, "", 4, 4).operands;
  const uint64_t major = parse_number(operands[2]), minor = parse_number(operands[3]);
  if ((operands[1] != "c" && operands[1] != "b") || major > MAJOR(U32_MAX) || minor > MINORMASK)
    throw UsageError();
  return static_cast<int>(check(
      sys_mknod(operands[0], (operands[1] == "c" ? S_IFCHR : S_IFBLK) | 0666, MKDEV(major, minor)),
      operands[0]));
}

int remove_directories(const Words& words) {
  return for_each(Options(words, "", 1).operands,
                  [](const std::string& name) { check(sys_rmdir(name), "'" + name + "'"); });
}

int touch(const Words& words) {
  return for_each(Options(words, "", 1).operands, [](const std::string& name) {
    if (!status_of(name))
      sys_close(static_cast<int>(check(sys_open(name, O_WRONLY | O_CREAT), name)));
  });
}

int change_mode(const Words& words) {
  if (words.size() < 2) throw UsageError();
  const std::string& mode = words[0];
  const bool is_octal =
      !mode.empty() && mode.size() <= 4 && mode.find_first_not_of("01234567") == mode.npos;
  if (!is_octal && mode != "+x" && mode != "-x") throw UsageError();
  return for_each({words.begin() + 1, words.end()}, [&](const std::string& name) {
    Path place;
    check(walk_path(name, Links::kFollow, place), name);
    const umode_t old = place.node().i_mode;
    check(sys_chmod(place, is_octal       ? std::stoi(mode, nullptr, 8)
                           : mode == "+x" ? old | S_IXUGO
                                          : old & ~S_IXUGO),
          name);
  });
}

int pwd(const Words& /*words*/) {
  print(sys_getcwd() + "\n");
  return 0;
}

const Program kLs("ls", "[-1Aadl] [FILE...]", ls);
const Program kMkdir("mkdir", "[-p] DIRECTORY...", make_directories);
const Program kRmdir("rmdir", "DIRECTORY...", remove_directories);
const Program kRm("rm", "[-rf] FILE...", rm);
const Program kCp("cp", "[-r] SOURCE... TARGET", cp);
const Program kMv("mv", "SOURCE... TARGET", mv);
const Program kLn("ln", "[-sf] TARGET... NAME", ln);
const Program kReadlink("readlink", "[-f] FILE", read_link);
const Program kMknod("mknod", "NAME c|b MAJOR MINOR", make_node);
const Program kTouch("touch", "FILE...", touch);
const Program kChmod("chmod", "OCTAL|+x|-x FILE...", change_mode);
const Program kPwd("pwd", "", pwd);

}  // namespace
}  // namespace drydock::shell
