#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <map>

#include "kernel/core/machine.h"
#include "kernel/kunit/kunit.h"
#include "kernel/lib/format.h"
#include "kernel/module/loader.h"
#include "kernel/sched/scheduler.h"
#include "kunit/static_stub.h"
#include "linux/jiffies.h"
#include "linux/timer.h"

namespace drydock {
namespace {

constexpr unsigned kTimeoutSeconds = 300;  // As on Linux, but of virtual time.

struct Run {
  kunit test{};
  const KunitListener* listener = nullptr;
  const task_struct* task = nullptr;
  std::jmp_buf way_out{};
  std::string why_skipped;
  std::map<void*, void*> stubs;
};
Run running;

// Runs `part` up to its end or its first failed assertion.
void attempt(const std::function<void()>& part) {
  if (!setjmp(running.way_out)) part();  // NOLINT(modernize-avoid-setjmp-longjmp)
}

void time_out(timer_list* /*timer*/) {
  __kunit_fail(&running.test, "Still running after %u s of virtual time", kTimeoutSeconds);
  halt();
}

void run_once(const kunit_suite& suite, const kunit_case& chosen, const void* parameter,
              int index) {
  kunit& test = running.test;
  test = {.name = chosen.name, .param_value = parameter, .param_index = index};
  INIT_LIST_HEAD(&test.resources);
  static DEFINE_TIMER(timeout, time_out);
  mod_timer(&timeout, jiffies + kTimeoutSeconds * HZ);
  running.task = cpu.current;
  attempt([&] {
    const int error = suite.init ? suite.init(&test) : 0;
    error ? __kunit_fail(&test, "init() failed with %d", error) : chosen.run_case(&test);
  });
  if (suite.exit) attempt([&] { suite.exit(&test); });
  while (!list_empty(&test.resources)) attempt([&] { release_resources(test); });
  running.task = nullptr;
  running.stubs.clear();
  timer_delete_sync(&timeout);
  running.listener->ended(test.status, running.why_skipped);
}

void run_with_each_parameter(const kunit_suite& suite, const kunit_case& chosen) {
  const void* parameter = nullptr;
  for (int index = 0;; ++index) {
    std::array<char, KUNIT_PARAM_DESC_SIZE> description{};
    parameter = chosen.generate_params(parameter, description.data());
    if (!parameter) return;
    running.listener->started(description[0] ? description.data() : fmt::format("param-{}", index));
    run_once(suite, chosen, parameter, index);
  }
}

}  // namespace

std::vector<kunit_suite*> kunit_suites() {
  std::vector<kunit_suite*> found;
  for (const LoadedModule& module : loaded_modules()) {
    for (const ModuleFile::Symbol& symbol : module.file.symbols(true)) {
      if (!symbol.name.starts_with("__kunit_suites_")) continue;
      const auto* array = reinterpret_cast<kunit_suite* const*>(module.base + symbol.address);
      std::copy_n(array, symbol.size / sizeof(void*), std::back_inserter(found));
    }
  }
  return found;
}

void run_kunit_case(kunit_suite& suite, const kunit_case& chosen, const KunitListener& listener) {
  running.listener = &listener;
  if (const int error = suite.suite_init ? suite.suite_init(&suite) : 0) {
    listener.started("");
    listener.logged(fmt::format("suite_init() failed with {}", error));
    listener.ended(KUNIT_FAILURE, "");
    return;
  }
  if (chosen.generate_params) {
    run_with_each_parameter(suite, chosen);
  } else {
    listener.started("");
    run_once(suite, chosen, nullptr, 0);
  }
  if (suite.suite_exit) suite.suite_exit(&suite);
}

kunit* kunit_get_current_test() { return cpu.current == running.task ? &running.test : nullptr; }

void __kunit_log(kunit* /*test*/, const char* format, ...) {
  running.listener->logged(FORMAT_ARGUMENTS(format));
}

void __kunit_fail(kunit* test, const char* format, ...) {
  test->status = KUNIT_FAILURE;
  running.listener->logged(FORMAT_ARGUMENTS(format));
}

// Bytes that differ from the other side's stand between angle brackets.
void __kunit_log_bytes(kunit* /*test*/, const char* name, const void* bytes, const void* other,
                       size_t size) {
  std::string text = fmt::format("    {} =={}", name, bytes ? "" : " NULL");
  for (size_t i = 0; bytes && other && i < size; ++i) {
    const u8 byte = static_cast<const u8*>(bytes)[i];
    const bool same = byte == static_cast<const u8*>(other)[i];
    text += fmt::format("{}{}{:02x}{}", i % 16 ? "" : "\n    ", same ? ' ' : '<', byte,
                        same ? ' ' : '>');
  }
  running.listener->logged(text);
}

void kunit_mark_skipped(kunit* test, const char* format, ...) {
  if (test->status == KUNIT_SUCCESS) test->status = KUNIT_SKIPPED;
  running.why_skipped = FORMAT_ARGUMENTS(format);
}

void __kunit_abort(kunit* /*test*/) {
  // Another task, or an interrupt, has no way back to the runner.
  if (!kunit_get_current_test() || in_interrupt()) halt();
  std::longjmp(running.way_out, 1);  // NOLINT(modernize-avoid-setjmp-longjmp)
}

void __kunit_activate_static_stub(kunit* /*test*/, void* real, void* replacement) {
  running.stubs[real] = replacement;
}
void kunit_deactivate_static_stub(kunit* /*test*/, void* real) { running.stubs.erase(real); }
void* __kunit_replacement_for(void* real) {
  return kunit_get_current_test() ? running.stubs[real] : nullptr;
}

}  // namespace drydock
