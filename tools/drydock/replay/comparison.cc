#include "tools/drydock/replay/comparison.h"

#include <fmt/core.h>
#include <zlib.h>

#include "net/ipv4/arp_message.h"
#include "tools/drydock/replay/speech.h"

namespace drydock {
namespace {

constexpr size_t kMostFlows = 8192;

bool is_connection(const std::string& flow) { return flow.starts_with("TCP"); }

std::string name_of(const char* protocol, const Flow& flow) {
  return fmt::format("{} {} to {}", protocol, flow.local.text(), flow.remote.text());
}

uint32_t add_to_digest(uint32_t digest, soc::Bytes bytes) {
  return bytes.empty() ? digest : crc32_z(digest, bytes.data(), bytes.size());
}

}  // namespace

bool Comparison::Pair::agrees() const {
  Meaning live = sides[kBoard].meaning;
  // Once the far end has reset it, whether a late segment draws a reset is a matter of timing.
  if (is_cut && live.messages) live.reset = sides[kRecorded].meaning.reset;
  return live == sides[kRecorded].meaning;
}

Comparison::Pair* Comparison::find_or_add(const std::string& flow) {
  if (flows_.size() == kMostFlows && !flows_.contains(flow)) {
    if (is_full_) return nullptr;
    std::erase_if(flows_, [](const auto& each) {
      const auto& [name, pair] = each;
      const Meaning& meaning = pair.sides[kRecorded].meaning;
      return pair.agrees() &&
             (!is_connection(name) || meaning.finished || meaning.reset || pair.is_cut);
    });
    is_full_ = flows_.size() > kMostFlows * 3 / 4;
    if (flows_.size() == kMostFlows) return nullptr;
  }
  return &flows_[flow];
}

Comparison::Pair* Comparison::connection(const Flow& flow, bool opens) {
  const std::string name = name_of("TCP", flow);
  return opens || flows_.contains(name) ? find_or_add(name) : nullptr;
}

void Comparison::reopen(const Flow& flow) {
  Pair* pair = connection(flow, false);
  if (!pair) return;
  pair->is_cut = false;
  pair->sides[kRecorded].first.reset();
}

// The digests are added, because datagrams have no order.
void Comparison::add_message(const std::string& flow, Side side, soc::Bytes content) {
  Pair* pair = find_or_add(flow);
  if (!pair) return;
  Meaning& meaning = pair->sides[side].meaning;
  ++meaning.messages;
  meaning.bytes += content.size();
  meaning.digest += add_to_digest(0, content);
}

void Comparison::Speaker::add(const tcp::Segment& segment) {
  if (segment.has(tcp::kSyn) && first != segment.sequence) {
    ++meaning.messages;
    meaning.finished = meaning.reset = false;
    first = segment.sequence;
    stream.start_at(segment.sequence + 1);
  }
  // Once it has finished, whether a late segment draws a reset is a matter of timing.
  meaning.reset |= segment.has(tcp::kRst) && !meaning.finished;
  if (!first || segment.has(tcp::kRst) || segment.sequence - stream.end() > Speech::reach()) return;
  meaning.finished |= segment.has(tcp::kFin);
  stream.place(segment.sequence + segment.has(tcp::kSyn), segment.payload);
  const soc::Bytes fresh = stream.bytes();
  meaning.bytes += fresh.size();
  meaning.digest = add_to_digest(meaning.digest, fresh);
  stream.consume(fresh.size());
  stream.shrink();
}

void Comparison::add_far(const Packet& packet) {
  const std::optional<tcp::Segment> segment = packet.segment();
  if (!segment || !(segment->opens() || segment->has(tcp::kRst))) return;
  if (Pair* pair = connection(packet.flow().reversed(), segment->opens()))
    pair->is_cut |= segment->has(tcp::kRst);
}

void Comparison::add_made_up(const Flow& flow, const tcp::Segment& segment) {
  if (Pair* pair = connection(flow, false)) pair->sides[kRecorded].add(segment);
}

void Comparison::add_segment(Side side, const Flow& flow, const tcp::Segment& segment) {
  Pair* pair = connection(flow, segment.opens());
  // What crossed the far end's reset on the recorded network is never asked of the board.
  if (pair && (side == kBoard || !pair->is_cut)) pair->sides[side].add(segment);
}

void Comparison::add(Side side, const Packet& packet) {
  const soc::Bytes payload = packet.frame.subspan(packet.payload.offset);
  if (packet.is_fragment) {
    if (side != kBoard) return;
    if (const Frame whole = boards_fragments_.add(packet); !whole.empty()) add(side, Packet(whole));
  } else if (const std::optional<tcp::Segment> segment = packet.segment()) {
    add_segment(side, packet.flow(), *segment);
  } else if (packet.is(soc::IpProtocol::kUdp)) {
    add_message(name_of("UDP", packet.flow()), side, packet.message().subspan(kUdpHeaderSize));
  } else if (packet.is_icmp()) {
    const soc::Bytes message = packet.message();
    const std::string to = packet.destination().text();
    if (message[0] == (packet.is_ipv4() ? 0 : 129)) {
      add_message("Echo replies to " + to, side, message.subspan(4));
    } else if (packet.is_ipv4() ? message[0] == 3 || message[0] == 11 || message[0] == 12
                                : message[0] < 128) {
      add_message(fmt::format("ICMP errors {}/{} to {}", message[0], message[1], to), side, {});
    }
  } else if (packet.payload.type == soc::EtherType::kArp && payload.size() >= sizeof(ArpMessage)) {
    const auto arp = soc::load<ArpMessage>(payload.data());
    if (arp.is_valid() && !arp.is_request())
      add_message("ARP replies to " + IpAddress(arp.target_ip).text(), side, {});
  }
}

std::vector<std::string> Comparison::differences() const {
  std::vector<std::string> lines;
  for (const auto& [flow, pair] : flows_) {
    const auto describe = [is_tcp = is_connection(flow)](const Meaning& said) -> std::string {
      if (!said.messages) return said.reset ? "a refusal" : "nothing";
      if (!is_tcp && !said.bytes) return std::to_string(said.messages);
      if (!is_tcp) return fmt::format("{} with {} bytes", said.messages, said.bytes);
      return fmt::format("{} bytes{}{}", said.bytes,
                         said.messages > 1 ? fmt::format(" in {} connections", said.messages) : "",
                         said.reset      ? " and a reset"
                         : said.finished ? " and a FIN"
                                         : "");
    };
    if (pair.agrees()) continue;
    const std::string recorded = describe(pair.sides[kRecorded].meaning);
    const std::string live = describe(pair.sides[kBoard].meaning);
    lines.push_back(fmt::format("{}: the capture has {}; the board sent {}", flow, recorded,
                                live == recorded ? "as much, with other contents" : live));
  }
  if (is_full_ && flows_.size() == kMostFlows)
    lines.push_back(
        fmt::format("{} flows differ or are open; others were not compared", kMostFlows));
  return lines;
}

}  // namespace drydock
