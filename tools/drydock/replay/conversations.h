// Gives each frame between the capture's hosts to the TCP talk that it belongs to, or else to the
// stand-in. So everything happens in its recorded order.
#pragma once

#include <unordered_map>

#include "tools/drydock/replay/stand_in.h"
#include "tools/drydock/replay/talk.h"

namespace drydock {

class Conversations {
 public:
  Conversations(const Identity& board, Stage stage);
  void configure(Stage::Settings settings) { stage_.settings = settings; }

  // Whether a TCP or UDP frame for the board has to go through prepare().
  bool must_prepare(const Packet& packet);
  // These three may sleep. The first gives a fate if the frame is not to be played.
  std::string_view prepare(Frame& frame);
  void imitate(const Packet& recorded);
  // For when the capture has ended.
  void complete();

  // Is shown each TCP segment from the board that reaches the far end.
  void observe(const Packet& packet);

 private:
  using Talks = std::list<Talk>;

  Talk* find(const Flow& flow);
  Talk& start(const Flow& flow, Frame link_header);
  Talk& start_as_server(const Packet& packet, const tcp::Segment& syn);
  Talk& start_as_client(const Packet& packet, const tcp::Segment& syn);

  Stage stage_;
  StandIn stand_in_;
  Talks talks_;  // The most recently active first.
  std::unordered_map<Flow, Talks::iterator, AddressHash> index_;
};

}  // namespace drydock
