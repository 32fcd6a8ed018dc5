#include "tools/drydock/test/children.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <map>
#include <memory>
#include <system_error>

#include "tools/drydock/host/memory_file.h"
#include "tools/drydock/status.h"

namespace drydock {
namespace {

int to_parent = -1;

struct Child {
  size_t job;
  MemoryFile output, errors, records;
};

[[noreturn]] void run_child(const Child& child, const std::function<int()>& job) {
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(child.output.fd(), STDOUT_FILENO);
  dup2(child.errors.fd(), STDERR_FILENO);
  to_parent = child.records.fd();
  int status = kBadInput;
  try {
    status = job();
  } catch (const std::exception& error) {
    send({"error", error.what()});
    if (dynamic_cast<const Failure*>(&error)) status = kFailure;
  }
  std::fflush(nullptr);
  _exit(status);
}

// Each field is '+', its text and a NUL. An empty piece ends a record.
std::vector<Record> decode(const std::string& bytes) {
  std::vector<Record> records(1);
  for (const char* piece = bytes.c_str(); piece < bytes.c_str() + bytes.size();
       piece += std::string_view(piece).size() + 1) {
    if (*piece) {
      records.back().emplace_back(piece + 1);
    } else {
      records.emplace_back();
    }
  }
  records.pop_back();
  return records;
}

}  // namespace

void send(const Record& record) {
  for (const std::string& field : record) dprintf(to_parent, "+%s%c", field.c_str(), 0);
  dprintf(to_parent, "%c", 0);
}

std::vector<ChildResult> run_in_children(std::span<const std::function<int()>> jobs,
                                         size_t parallel) {
  std::vector<ChildResult> results(jobs.size());
  std::map<pid_t, std::unique_ptr<Child>> running;
  for (size_t next = 0; next < jobs.size() || !running.empty();) {
    if (next < jobs.size() && running.size() < parallel) {
      auto child = std::make_unique<Child>();
      child->job = next++;
      std::fflush(nullptr);
      const pid_t id = fork();
      if (id < 0) throw std::system_error(errno, std::generic_category(), "cannot fork");
      if (id == 0) run_child(*child, jobs[child->job]);
      running[id] = std::move(child);
    } else if (int status = 0; const auto ended = running.extract(wait(&status))) {
      const Child& child = *ended.mapped();
      results[child.job] = {
          {shell_status(status), child.output.contents(), child.errors.contents()},
          decode(child.records.contents())};
    }
  }
  return results;
}

}  // namespace drydock
