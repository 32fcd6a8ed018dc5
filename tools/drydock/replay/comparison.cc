#include "tools/drydock/replay/comparison.h"

#include <fmt/core.h>
#include <zlib.h>

#include "net/ipv4/arp_message.h"

namespace drydock {
namespace {

constexpr size_t kMostFlows = 8192;
constexpr int kFarthestAhead = 1 << 20;
constexpr size_t kMostMemory = 8 << 20;

bool is_connection(const std::string& flow) { return flow.starts_with("TCP"); }

std::string name_of(const char* protocol, const Flow& flow) {
  return fmt::format("{} {} to {}", protocol, flow.local.text(), flow.remote.text());
}

uint32_t add_to_digest(uint32_t digest, soc::Bytes bytes) {
  return bytes.empty() ? digest : crc32_z(digest, bytes.data(), bytes.size());
}

}  // namespace

Comparison::Speaker* Comparison::speaker(const std::string& flow, Side side) {
  if (flows_.size() == kMostFlows && !flows_.contains(flow)) {
    if (is_full_) return nullptr;
    std::erase_if(flows_, [](const auto& each) {
      const Meaning& meaning = each.second[kRecorded].meaning;
      return meaning == each.second[kBoard].meaning &&
             (!is_connection(each.first) || meaning.finished || meaning.reset);
    });
    is_full_ = flows_.size() > kMostFlows * 3 / 4;
    if (flows_.size() == kMostFlows) return nullptr;
  }
  return &flows_[flow][side];
}

// The digests are added, because datagrams have no order.
void Comparison::add_message(const std::string& flow, Side side, soc::Bytes content) {
  Speaker* said = speaker(flow, side);
  if (!said) return;
  ++said->meaning.messages;
  said->meaning.bytes += content.size();
  said->meaning.digest += add_to_digest(0, content);
}

void Comparison::add_segment(Side side, const std::string& flow, const tcp::Segment& segment) {
  const bool refuses = segment.has(tcp::kRst) && segment.has(tcp::kAck) && !segment.sequence.value;
  Speaker* said =
      segment.has(tcp::kSyn) || refuses || flows_.contains(flow) ? speaker(flow, side) : nullptr;
  if (!said) return;
  Meaning& meaning = said->meaning;
  if (segment.has(tcp::kSyn) && (said->first != segment.sequence || meaning.finished)) {
    ++meaning.messages;
    meaning.finished = meaning.reset = false;
    said->first = segment.sequence;
    said->stream.start_at(segment.sequence + 1);
  }
  // Once it has finished, whether a late segment draws a reset is a matter of timing.
  meaning.reset |= segment.has(tcp::kRst) && !meaning.finished;
  const int reach = tcp::Stream::total_memory < kMostMemory ? kFarthestAhead : 0;
  if (!said->first || segment.has(tcp::kRst) || segment.sequence - said->stream.end() > reach)
    return;
  meaning.finished |= segment.has(tcp::kFin);
  said->stream.place(segment.sequence + segment.has(tcp::kSyn), segment.payload);
  const soc::Bytes fresh = said->stream.bytes();
  meaning.bytes += fresh.size();
  meaning.digest = add_to_digest(meaning.digest, fresh);
  said->stream.consume(fresh.size());
  said->stream.shrink();
}

void Comparison::add(Side side, const Packet& packet) {
  const soc::Bytes payload = packet.frame.subspan(packet.payload.offset);
  if (const std::optional<tcp::Segment> segment = packet.segment()) {
    add_segment(side, name_of("TCP", packet.flow()), *segment);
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
      if (!is_tcp) return fmt::format("{} with {} bytes", said.messages, said.bytes);
      return fmt::format("{} bytes{}{}", said.bytes,
                         said.messages > 1 ? fmt::format(" in {} connections", said.messages) : "",
                         said.reset      ? " and a reset"
                         : said.finished ? " and a FIN"
                                         : "");
    };
    if (pair[kRecorded].meaning == pair[kBoard].meaning) continue;
    const std::string recorded = describe(pair[kRecorded].meaning);
    const std::string live = describe(pair[kBoard].meaning);
    lines.push_back(fmt::format("{}: the capture has {}; the board sent {}", flow, recorded,
                                live == recorded ? "as much, with other contents" : live));
  }
  if (is_full_ && flows_.size() == kMostFlows)
    lines.push_back(
        fmt::format("{} flows differ or are open; others were not compared", kMostFlows));
  return lines;
}

}  // namespace drydock
