// An IPv4 or IPv6 address. IPv4 is held in its mapped form, ::ffff:a.b.c.d (RFC 4291 section
// 2.5.5.2), so that routes, sockets and transports are written once for both.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "soc/bytes.h"

namespace drydock {

class IpAddress {
 public:
  using Words = std::array<uint64_t, 2>;

  constexpr IpAddress() = default;
  // From an IPv4 address in network byte order.
  constexpr IpAddress(uint32_t v4) : low_(uint64_t{v4} << 32 | kMapped) {}
  static IpAddress load_v6(const void* from) { return soc::load<IpAddress>(from); }
  static constexpr IpAddress v6(uint64_t high, uint64_t low) {
    return std::bit_cast<IpAddress>(std::array{__builtin_bswap64(high), __builtin_bswap64(low)});
  }
  static std::optional<IpAddress> parse(const std::string& text);

  bool is_v4() const { return !high_ && static_cast<uint32_t>(low_) == kMapped; }
  uint32_t v4() const { return low_ >> 32; }
  unsigned bits() const { return is_v4() ? 32 : 128; }
  // As it is on the wire: 4 bytes or 16.
  soc::Bytes bytes() const { return soc::Bytes(raw(), sizeof *this).last(bits() / 8); }
  Words words() const { return {high_, low_}; }
  size_t hash() const { return (high_ ^ std::rotl(low_, 32)) * 0x9e37'79b9'7f4a'7c15; }

  bool is_any() const { return is_v4() ? !v4() : !high_ && !low_; }
  bool is_loopback() const { return is_v4() ? (v4() & 0xff) == 127 : *this == v6(0, 1); }
  bool is_multicast() const { return is_v4() ? (v4() & 0xf0) == 0xe0 : (high_ & 0xff) == 0xff; }
  bool is_link_local() const { return raw()[0] == 0xfe && raw()[1] >> 6 == 2; }

  // The bits that two addresses of one subnet share, in this address's family.
  IpAddress mask(unsigned prefix) const;
  bool matches(const IpAddress& other, const IpAddress& mask) const {
    return !((high_ ^ other.high_) & mask.high_) && !((low_ ^ other.low_) & mask.low_);
  }
  IpAddress network(unsigned prefix) const;
  // The Ethernet address of a multicast group (RFC 1112 section 6.4, RFC 2464 section 7).
  std::array<uint8_t, 6> group_mac() const;

  std::string text() const;
  auto operator<=>(const IpAddress&) const = default;
  // The low half first, since it is the one that differs.
  bool operator==(const IpAddress& other) const {
    return low_ == other.low_ && high_ == other.high_;
  }

 private:
  static constexpr uint32_t kMapped = 0xffff'0000;
  const uint8_t* raw() const { return reinterpret_cast<const uint8_t*>(this); }

  uint64_t high_ = 0;
  uint64_t low_ = 0;
};

// Such as 192.0.2.2/24.
struct Subnet {
  IpAddress address;
  unsigned prefix = 0;

  // Without a prefix it is the one address.
  static std::optional<Subnet> parse(const std::string& text);
  std::string text() const { return address.text() + "/" + std::to_string(prefix); }
  bool operator==(const Subnet&) const = default;
};

struct Endpoint {
  IpAddress address;
  uint16_t port = 0;

  std::string text() const;
  auto operator<=>(const Endpoint&) const = default;
};

// The two ends of a conversation, as one of them sees it.
struct Flow {
  Endpoint local;
  Endpoint remote;

  Flow reversed() const { return {remote, local}; }
  auto operator<=>(const Flow&) const = default;
};

struct AddressHash {
  size_t operator()(const IpAddress& address) const { return address.hash(); }
  size_t operator()(const Flow& flow) const {
    return flow.remote.address.hash() + 31 * flow.local.address.hash() +
           (size_t{flow.local.port} << 16 | flow.remote.port);
  }
};

// The running sum of the pseudo-header that TCP, UDP and ICMPv6 checksums cover.
uint64_t pseudo_header_sum(const IpAddress& source, const IpAddress& destination, uint8_t protocol,
                           uint32_t length);

}  // namespace drydock
