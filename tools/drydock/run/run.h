#pragma once

#include "tools/drydock/debug/inspection.h"
#include "tools/drydock/run/job.h"
#include "tools/drydock/wire/network.h"

namespace drydock {

struct RunOptions {
  JobOptions job;
  BoardOptions board;
  NetworkOptions network;
  InspectionOptions inspection;
  fs::path call_trace;
  fs::path json;
};

// `status` is none if the kernel halted before the script ended.
std::string run_json(std::optional<int> status);

}  // namespace drydock
