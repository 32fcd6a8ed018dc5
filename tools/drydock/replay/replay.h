// `drydock replay`: plays a capture into the board's Ethernet port.
#pragma once

#include "tools/drydock/board/boot.h"
#include "tools/drydock/capture/feed.h"
#include "tools/drydock/wire/identity.h"
#include "tools/drydock/wire/link.h"

namespace drydock {

struct ReplayOptions {
  BoardOptions board;
  FeedOptions capture;
  fs::path output;
  fs::path pcap;
  fs::path script;
  fs::path json;
  std::string ip;
  std::string mac;
  Impairments impairments;
  double speed = 1;
  bool compare = false;
};

struct ReplayResult {
  Identity identity;
  uint64_t frames_in = 0;
  uint64_t frames_out = 0;
  std::map<std::string, uint64_t> fates;
  std::map<std::string, uint64_t> adaptations;
  std::optional<std::vector<std::string>> differences;  // With --compare.
};

std::string replay_json(const ReplayResult& result);

int replay_command(const ReplayOptions& options);

}  // namespace drydock
