// All that is known of a run, for --report and --trace.
#pragma once

#include "tools/drydock/report/calls.h"
#include "tools/drydock/report/events.h"
#include "tools/drydock/report/objects.h"

namespace drydock {

struct MemoryMap {
  static constexpr size_t kMostPagesShown = 256;
  struct Area {
    uint32_t start, end;
    std::string rights;
    std::string name;
    std::string pages;  // For each: '.' is absent, 'r' present and 'w' present and writable.
  };

  std::string task;
  int pid;
  Time time;
  std::vector<Area> areas;
};

struct Recording {
  static constexpr size_t kMostMaps = 64;

  Time duration{};
  std::vector<std::string> modules;
  Selection events;
  DebugInfo debug_info;
  ObjectCatalogue catalogue{debug_info};
  std::deque<Call> calls;
  std::deque<Track> tracks;
  std::vector<MemoryMap> maps;
  std::vector<Time> finding_times;

  // Of the whole run.
  uint64_t frames_in = 0;
  uint64_t frames_out = 0;
  uint64_t accesses = 0;
  std::map<std::string, uint64_t, std::less<>> drops;
};

// The two ways to show one. The trace is in the JSON format that Perfetto and Chrome read.
std::string report_page(const Recording& recording);
std::string trace_json(const Recording& recording);

}  // namespace drydock
