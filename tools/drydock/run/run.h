#pragma once

#include "tools/drydock/run/job.h"

namespace drydock {

struct RunOptions {
  JobOptions job;
  BoardOptions board;
  fs::path json;
};

// `status` is none if the kernel halted before the script ended.
std::string run_json(std::optional<int> status);

}  // namespace drydock
