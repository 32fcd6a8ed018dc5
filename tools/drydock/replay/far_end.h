// The other end of the board's cable. It plays the capture, records what comes back, and answers
// ARP and neighbour solicitations for every host that the capture has shown.
//
// Like hardware, it runs from the clock, whatever the CPU is doing. Only a frame that is part of a
// conversation is handed to the task that is in play(), which may sleep and use sockets.
#pragma once

#include "soc/ethernet.h"
#include "tools/drydock/replay/comparison.h"
#include "tools/drydock/replay/conversations.h"
#include "tools/drydock/replay/ledger.h"
#include "tools/drydock/replay/timeline.h"
#include "tools/drydock/replay/transcript.h"

namespace drydock {

class FarEnd : soc::EthernetPort {
 public:
  // Any of these may be null.
  struct Outputs {
    Transcript* transcript;
    CaptureWriter* wire;
    Comparison* comparison;
  };

  FarEnd(Feed& feed, const Identity& board, Ledger& ledger, Timeline timeline, Outputs outputs);

  void plug_into(soc::Clock& clock, soc::Wire& wire);
  // Returns when the last frame has arrived, an output has failed or the user has interrupted.
  void play(Conversations::Settings settings);
  // Gives a fate to the frames that were not played, after a run that has halted.
  void abandon();

  uint64_t frames_in() const { return frame_.number; }
  uint64_t frames_out() const { return frames_out_; }

 private:
  using Hosts = std::unordered_map<IpAddress, MacAddress, AddressHash>;
  enum class Sending : uint8_t { kNothing, kCapture, kOwn };
  // What has to happen next to the frame that is loaded.
  enum class Step : uint8_t { kLoad, kImitate, kPrepare, kWithTask, kSend };

  soc::Refusal receive(soc::Bytes frame) override;
  void sent(soc::Refusal refusal) override;
  void send_next();
  void send_own(Frame frame);
  bool load_next();
  Step examine();
  Step examine_closely();
  void converse();
  void skip(std::string_view fate);
  void record_input(soc::Bytes frame, uint64_t number);
  void answer(soc::Bytes frame);
  void turn_to_host(const IpAddress& address);
  void learn(const IpAddress& address, const MacAddress& mac);

  Feed& feed_;
  const Identity& board_;
  Ledger& ledger_;
  Timeline timeline_;
  Outputs outputs_;
  bool annotates_;
  Conversations conversations_;
  soc::Clock* clock_ = nullptr;
  soc::Wire* wire_ = nullptr;
  std::optional<soc::Timer> due_;
  task_struct* player_ = nullptr;

  InputFrame frame_;
  Frame copy_;
  Step step_ = Step::kLoad;
  bool is_recorded_hosts_ = false;
  bool playing_ = false;
  Sending sending_ = Sending::kNothing;
  std::deque<Frame> own_frames_;

  // When the newer is full it replaces the older, so memory is bounded and recent hosts are known.
  Hosts newer_hosts_;
  Hosts older_hosts_;
  Hosts::value_type* last_host_ = nullptr;

  uint64_t frames_out_ = 0;
};

}  // namespace drydock
