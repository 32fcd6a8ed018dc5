#include "tools/drydock/test/watch.h"

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>

#include "tools/drydock/source_names.h"

namespace drydock {
namespace {

constexpr int kQuietMilliseconds = 30;  // An editor saves in several steps.

// Not whatever changes, since the results may be written there too.
bool is_input(const fs::path& name) {
  const fs::path kind = name.extension();
  return is_source_name(name) || kind == ".ko" || kind == ".so" || kind == ".dtb" ||
         kind == ".dtbo";
}

// Folders, since many editors save by renaming a new file.
void watch(int events, const fs::path& path) {
  const auto add = [events](const fs::path& folder) {
    if (inotify_add_watch(events, folder.c_str(), IN_CLOSE_WRITE | IN_MOVED_TO | IN_DELETE) < 0)
      throw_file_error(folder);
  };
  if (!fs::is_directory(path)) return add(fs::absolute(path).parent_path());
  add(path);
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    if (entry.is_directory() && !entry.is_symlink() &&
        !entry.path().filename().string().starts_with('.'))
      watch(events, entry);
  }
}

bool next_events_have_input(int events) {
  alignas(inotify_event) std::array<char, 4096> buffer{};
  const ssize_t size = read(events, buffer.data(), buffer.size());
  bool found = false;
  for (ssize_t at = 0; at < size;) {
    const auto& event = reinterpret_cast<const inotify_event&>(buffer[at]);
    found |= event.len && is_input(event.name);
    at += sizeof(event) + event.len;
  }
  return found;
}

}  // namespace

void repeat_on_save(const std::vector<fs::path>& paths, const std::function<void()>& action) {
  pollfd events{inotify_init1(IN_CLOEXEC), POLLIN};
  if (events.fd < 0) throw_file_error("--watch");
  for (;;) {
    for (const fs::path& path : paths) {
      if (!path.empty()) watch(events.fd, path);
    }
    action();
    while (!next_events_have_input(events.fd)) {
    }
    while (poll(&events, 1, kQuietMilliseconds) > 0) next_events_have_input(events.fd);
  }
}

}  // namespace drydock
