// The recorder's observers. Each file here watches one side of a run, and adds to the one
// recording.
#pragma once

#include "kernel/check/site.h"
#include "soc/board.h"
#include "tools/drydock/report/recording.h"

namespace drydock::watch {

inline Recording* recording;
inline soc::Board* watched;
inline bool has_kernel;

inline Time present() { return watched->clock().now(); }

Track& track_named(const std::string& name, std::string_view kind);
const Track& running_track();
void begin_first_turn(const std::string& task);
void change_task(const std::string& task);
void end_all_turns();

template <class What>
void record(const Track& track, const What& what) {
  recording->events.add(present(), track).what = what;
}
template <class What>
void record(const What& what) {
  record(running_track(), what);
}

recorded::Place place_of(const Site& site);
// For when a module goes, since the next may take its addresses.
void forget_places();

void look_at_rings();
void look_for_closed_descriptors();

// These need only a board.
void watch_wires();
void watch_rings();
void watch_hardware();

// These need a kernel.
void watch_turns();
void watch_packets();
void watch_modules();
void watch_memory_maps();

// For the end of the run.
void note_calls_and_objects();
void note_live_maps();

}  // namespace drydock::watch
