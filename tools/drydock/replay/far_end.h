// The other end of the board's cable. It plays the capture, records what comes back, and answers
// ARP for every host that the capture has shown.
#pragma once

#include <deque>
#include <optional>
#include <unordered_map>

#include "soc/ethernet.h"
#include "tools/drydock/capture/writer.h"
#include "tools/drydock/replay/identity.h"
#include "tools/drydock/replay/ledger.h"

namespace drydock {

class FarEnd : soc::EthernetPort {
 public:
  // `output` may be null.
  FarEnd(CaptureReader& capture, CaptureWriter* output, const Identity& board, Ledger& ledger)
      : capture_(capture), output_(output), board_(board), ledger_(ledger) {}

  void plug_into(soc::Clock& clock, soc::Wire& wire);
  // `on_end` runs when the last frame has arrived, the output has failed or the user has
  // interrupted.
  void play(std::function<void()> on_end);
  // Gives a fate to the frames that were not played, after a run that has halted.
  void abandon();

  uint64_t frames_in() const { return frames_in_; }
  uint64_t frames_out() const { return frames_out_; }

 private:
  using ShortFrame = std::array<uint8_t, soc::kShortestFrame>;
  using Hosts = std::unordered_map<uint32_t, MacAddress>;
  enum class Sending : uint8_t { kNothing, kCapture, kAnswer };

  soc::Refusal receive(soc::Bytes frame) override;
  void sent(soc::Refusal refusal) override;
  void send_next();
  bool load_next();
  void follow_time(soc::Time time);
  void learn_sender();
  void answer_arp(soc::Bytes frame);

  CaptureReader& capture_;
  CaptureWriter* output_;
  Identity board_;
  Ledger& ledger_;
  soc::Clock* clock_ = nullptr;
  soc::Wire* wire_ = nullptr;
  std::optional<soc::Timer> due_;
  std::function<void()> on_end_;

  CapturedFrame frame_{};
  ShortFrame padded_{};
  bool loaded_ = false;
  bool playing_ = false;
  Sending sending_ = Sending::kNothing;
  std::deque<ShortFrame> answers_;

  soc::Time latest_{};
  soc::Time capture_ahead_{};  // The capture's time minus the board's.

  // When the newer is full it replaces the older, so memory is bounded and recent hosts are known.
  Hosts newer_hosts_;
  Hosts older_hosts_;
  Hosts::value_type* last_host_ = nullptr;

  uint64_t frames_in_ = 0;
  uint64_t frames_out_ = 0;
};

}  // namespace drydock
