// `drydock replay`: plays a capture into the board's Ethernet port.
#pragma once

#include <map>

#include "tools/drydock/board/boot.h"
#include "tools/drydock/replay/identity.h"

namespace drydock {

struct ReplayOptions {
  BoardOptions board;
  fs::path capture;
  fs::path output;
  fs::path json;
  std::string ip;
  std::string mac;
};

struct ReplayResult {
  Identity identity;
  uint64_t frames_in = 0;
  uint64_t frames_out = 0;
  std::map<std::string, uint64_t> fates;
};

std::string replay_json(const ReplayResult& result);

int replay_command(const ReplayOptions& options);

}  // namespace drydock
