// The calls that reach modules, and the moments at which objects are surveyed.
#include <algorithm>

#include "kernel/core/events.h"
#include "kernel/mm/events.h"
#include "kernel/module/loader.h"
#include "tools/drydock/report/watch/watch.h"

namespace drydock::watch {
namespace {

constexpr size_t kMostSurveys = 16;

CallWatcher* call_watcher;
bool is_taking_apart;

// Objects are also noted when a removal begins, but not again for those that follow from it.
void survey_before_removal() {
  static size_t surveys;
  if (!std::exchange(is_taking_apart, true) && surveys++ < kMostSurveys)
    recording->catalogue.survey(present());
}

void on_call(const Call& call) {
  record(recorded::Called{&call});
  if (call.slot == "module.exit" || call.slot.ends_with(".remove")) survey_before_removal();
  if (call.slot == "module.init" || call.slot.ends_with(".probe")) is_taking_apart = false;
}

void on_loading(event::ModuleLoading& e) {
  if (!std::ranges::count(recording->modules, e.self->name))
    recording->modules.emplace_back(e.self->name);
  call_watcher->hook(recording->debug_info.add(*find_module(e.self->name)));
}

void on_unloading(event::ModuleUnloading& e) {
  survey_before_removal();
  recording->debug_info.remove(*find_module(e.self->name));
  call_watcher->forget_addresses();
  forget_places();
}

}  // namespace

void watch_modules() {
  call_watcher = new CallWatcher(recording->debug_info, on_call);
  observe(on_loading);
  observe(on_unloading);
  observe<event::Allocated>(
      [](auto& e) { recording->catalogue.allocated(e.object, e.size, calling_site().inner); });
  observe<event::Resized>([](auto& e) { recording->catalogue.resized(e.object, e.size); });
  observe<event::Freed>([](auto& e) { recording->catalogue.freed(e.object); });
}

void note_calls_and_objects() {
  recording->calls = call_watcher->calls();
  recording->catalogue.survey(present());
}

}  // namespace drydock::watch
