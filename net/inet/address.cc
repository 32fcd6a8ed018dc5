#include "net/inet/address.h"

#include <arpa/inet.h>

#include <charconv>

#include "soc/inet_checksum.h"

namespace drydock {

std::optional<IpAddress> IpAddress::parse(const std::string& text) {
  Words words{};
  if (inet_pton(AF_INET, text.c_str(), words.data()) == 1) return IpAddress(words[0]);
  if (inet_pton(AF_INET6, text.c_str(), words.data()) == 1) return load_v6(words.data());
  return std::nullopt;
}

IpAddress IpAddress::mask(unsigned prefix) const {
  const unsigned host_bits = bits() - prefix;
  const auto ones = host_bits == 128 ? 0 : ~static_cast<unsigned __int128>(0) << host_bits;
  return v6(ones >> 64, ones);
}

IpAddress IpAddress::network(unsigned prefix) const {
  IpAddress masked = mask(prefix);
  masked.high_ &= high_;
  masked.low_ &= low_;
  return masked;
}

std::array<uint8_t, 6> IpAddress::group_mac() const {
  const uint32_t tail = ntohl(v4());
  std::array<uint8_t, 6> mac{};
  soc::store_be48(mac.data(),
                  is_v4() ? 0x0100'5e00'0000 | (tail & 0x7f'ffff) : 0x3333'0000'0000 | tail);
  return mac;
}

std::string IpAddress::text() const {
  std::array<char, INET6_ADDRSTRLEN> text{};
  return inet_ntop(is_v4() ? AF_INET : AF_INET6, bytes().data(), text.data(), text.size());
}

std::optional<Subnet> Subnet::parse(const std::string& text) {
  const size_t slash = text.find('/');
  const std::optional<IpAddress> address = IpAddress::parse(text.substr(0, slash));
  if (!address) return std::nullopt;
  unsigned prefix = address->bits();
  if (slash != std::string::npos) {
    const char* last = text.data() + text.size();
    const auto [end, error] = std::from_chars(&text[slash + 1], last, prefix);
    if (error != std::errc() || end != last || prefix > address->bits()) return std::nullopt;
  }
  return Subnet{*address, prefix};
}

std::string Endpoint::text() const {
  return (address.is_v4() ? address.text() : "[" + address.text() + "]") + ":" +
         std::to_string(port);
}

uint64_t pseudo_header_sum(const IpAddress& source, const IpAddress& destination, uint8_t protocol,
                           uint32_t length) {
  return soc::checksum_add(soc::checksum_add(htonl(length + protocol), source.bytes()),
                           destination.bytes());
}

}  // namespace drydock
