// The other end of the board's cable. It plays the capture, records what comes back, and answers
// ARP and neighbour solicitations for every host that the capture has shown.
//
// Like hardware, it runs from the clock, whatever the CPU is doing. Only a frame that is part of a
// conversation, or has a faulty wire to pass, is handed to the task that is in play(), which may
// sleep and use sockets.
#pragma once

#include "soc/ethernet.h"
#include "tools/drydock/replay/comparison.h"
#include "tools/drydock/replay/conversations.h"
#include "tools/drydock/replay/ledger.h"
#include "tools/drydock/replay/timeline.h"
#include "tools/drydock/replay/transcript.h"
#include "tools/drydock/wire/faults.h"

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
  // Needs plug_into().
  void impair(const Impairments& impairments, uint64_t seed);
  // Returns when the last frame has arrived, an output has failed or the user has interrupted.
  void play(Stage::Settings settings);
  // Once the board has stopped, gives a fate to what was not played: to the frames that have been
  // begun or, with `to_the_end`, to the rest of the capture.
  void abandon(bool to_the_end);

  uint64_t frames_in() const { return frame_.number; }
  uint64_t frames_out() const { return frames_out_; }

 private:
  using Hosts = std::unordered_map<IpAddress, MacAddress, AddressHash>;
  enum class Sending : uint8_t { kNothing, kCapture, kQueued };
  // What has to happen next to the frame that is loaded.
  enum class Step : uint8_t { kLoad, kForTask, kWithTask, kSend };
  // What the conversations need the task to do with it.
  enum class Duty : uint8_t { kNothing, kImitate, kPrepare };
  static constexpr size_t kLongestFrame = 16'383;

  soc::Refusal receive(soc::Bytes frame) override;
  void sent(soc::Refusal refusal) override;
  void send_next();
  void send_own(Frame frame);
  void send_through_faults();
  void enqueue(NumberedFrame frame);
  bool load_next();
  Step examine();
  Step examine_closely();
  // These give whether the task has a duty.
  bool examine_recorded(const Packet& datagram);
  bool examine_incoming(const Packet& datagram);
  void converse();
  void settle();
  void skip(std::string_view fate);
  void record_input(soc::Bytes frame, uint64_t number);
  void hear(soc::Bytes frame);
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
  Frame whole_;  // The datagram that it completes, if it is a fragment.
  size_t longest_plain_frame_ = kLongestFrame;  // Any longer is examined closely.
  Step step_ = Step::kLoad;
  Duty duty_ = Duty::kNothing;
  bool playing_ = false;
  Sending sending_ = Sending::kNothing;
  std::deque<NumberedFrame> queued_;  // The far end's own, and what has passed the faults.
  size_t frames_on_their_way_ = 0;    // Those of the capture that are there or delayed.

  // When the newer is full it replaces the older, so memory is bounded and recent hosts are known.
  Hosts newer_hosts_;
  Hosts older_hosts_;
  Hosts::value_type* last_host_ = nullptr;

  uint64_t frames_out_ = 0;
  Reassembler reassembler_;
  std::optional<Faults> to_board_;
  std::optional<Faults> from_board_;
};

}  // namespace drydock
