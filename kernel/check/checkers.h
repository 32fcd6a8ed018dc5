// The checkers, each in a file of its own, and the little that they ask of one another.
#pragma once

#include "kernel/check/report.h"

namespace drydock {

struct device;

// Bracket the kernel's run. A crash is a finding even with the checks off.
void start_checkers();
void stop_checkers();

void catch_crashes();
void stop_catching_crashes();
void watch_accesses();
void watch_heap();
void watch_resources();
void watch_references();
void watch_callbacks();
void watch_locks();
void watch_mappings();
void watch_descriptors();

// Judges an access that a driver makes, or has the kernel make.
void check_range(const void* start, size_t size, bool writes);

// Each is given an access whose shadow says that it is theirs to judge.
void report_heap_access(const char* bad, size_t size, bool writes);
void report_device_buffer_access(const char* bad, bool writes);
void note_coherent_access(const void* start, size_t size, bool writes, const char* code);

// Where a driver last stored to coherent memory.
Site last_descriptor_store();

// When, and for whom, something was acquired.
struct Origin {
  uint64_t serial;
  const device* dev;  // The one being probed or opened, if any.
};
inline uint64_t last_serial;
// The probes and opens that have begun and not ended. They nest: a MAC's leads to its PHY's.
struct SetUp {
  const task_struct* task;
  Origin origin;
};
inline std::vector<SetUp> set_ups;

inline Origin present_origin() {
  const device* dev = nullptr;
  for (const SetUp& each : set_ups) [[unlikely]] {
    if (each.task == cpu.current && !cpu.interrupt_frame) dev = each.origin.dev;
  }
  return {++last_serial, dev};
}

// What a failed set-up, an unbinding or an unloading should have left nothing of.
struct Audit {
  const char* when;  // Such as "after the probe has failed".
  const device* dev = nullptr;
  uint64_t since = 0;
  const module* unloading = nullptr;

  bool covers(const Origin& origin, const Site& site) const {
    return unloading ? site.is_in(unloading) : site && origin.dev == dev && origin.serial >= since;
  }
};
void audit_heap(const Audit& audit);
void audit_mappings(const Audit& audit);
// True if there are any.
bool audit_callbacks(const module* unloading);

}  // namespace drydock
