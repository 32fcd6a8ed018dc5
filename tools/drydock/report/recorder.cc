#include "tools/drydock/report/recorder.h"

#include "kernel/check/findings.h"
#include "kernel/core/trace_events.h"
#include "kernel/lib/printk.h"
#include "linux/sched.h"
#include "tools/drydock/report/watch/watch.h"

namespace drydock {
namespace {

using namespace watch;

void on_found(event::Found& /*e*/) {
  look_at_rings();
  record(recorded::Found{findings().size() - 1});
  recording->finding_times.push_back(present());
  if (findings().size() <= Selection::kFindings.most)
    recording->events.keep_around_now(Selection::kFindings.before, Selection::kFindings.after);
}

}  // namespace

Recorder::Recorder(const RecordingOptions& options) {
  if (!options.report.empty()) report_.emplace(options.report);
  if (!options.trace.empty()) trace_.emplace(options.trace);
}

void Recorder::during(const std::function<void()>& run) {
  try {
    run();
  } catch (const std::runtime_error&) {
    finish();
    throw;
  }
  finish();
}

void Recorder::watch_bare_board(soc::Board& machine, const std::string& stage) const {
  if (!report_ && !trace_) return;
  recording = new Recording;
  watched = &machine;
  begin_first_turn(stage);
  watch_wires();
  watch_rings();
  watch_hardware();
}

void Recorder::enter_stage(const std::string& stage) {
  if (recording) change_task(stage);
}

void Recorder::log(const std::string& line) {
  if (recording) log_buffer().push_back({present(), line});
}

void Recorder::watch_kernel() const {
  has_kernel = true;
  watch_bare_board(board(), cpu.current->comm);
  if (!recording) return;
  watch_turns();
  watch_packets();
  watch_modules();
  watch_memory_maps();
  observe(on_found);
}

void Recorder::finish() {
  if (!recording) return;
  look_at_rings();
  end_all_turns();
  recording->duration = present();
  recording->events.keep_around_now(Selection::kLast, 0);
  if (has_kernel) note_calls_and_objects();
  note_live_maps();
  if (report_) {
    report_->write(report_page(*recording));
    report_->commit();
  }
  if (trace_) {
    trace_->write(trace_json(*recording));
    trace_->commit();
  }
}

}  // namespace drydock
