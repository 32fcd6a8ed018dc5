#include <algorithm>

#include "fs/syscalls.h"
#include "kernel/check/findings.h"
#include "kernel/process/process.h"
#include "kernel/time/time.h"
#include "net/socket/tcp.h"
#include "net/socket/udp.h"
#include "tools/drydock/board/boot.h"
#include "tools/drydock/host/memory_file.h"
#include "tools/drydock/shell/interpreter.h"
#include "tools/drydock/wire/identity.h"
#include "tools/drydock/wire/link.h"
#include "tools/fuzz/targets.h"

namespace drydock::fuzz {
namespace {

constexpr uint16_t kPort = 80;
constexpr size_t kCardSize = 512 << 10;

// Makes a frame one that the stack will look into: for the board, with good checksums, and
// acknowledging from the board's own first sequence number.
void aim(Frame& frame, uint32_t first_sequence) {
  soc::store(frame.data(), kDefaultMac);
  const Packet packet(frame);
  if (!packet.is_ip()) return;
  const IpAddress own = packet.is_ipv4() ? kDefaultIp : kDefaultIp6;
  const soc::Bytes addresses = packet.addresses(frame);
  soc::copy(own.bytes(), &frame[addresses.data() - frame.data() + addresses.size() / 2]);
  if (packet.has_ports()) soc::store_be16(&frame[packet.transport + 2], kPort);
  if (const std::optional<tcp::Segment> segment = packet.segment())
    soc::store_be32(&frame[packet.transport + 8], first_sequence + segment->ack.value % 4096);
  fill_checksums(frame);
}

void echo(TcpSocket& listener, std::vector<std::unique_ptr<TcpSocket>>& accepted) {
  for (std::unique_ptr<TcpSocket> added; !listener.accept(added, 0);)
    accepted.push_back(std::move(added));
  std::array<uint8_t, 4096> bytes{};
  for (const auto& each : accepted) {
    if (const long size = each->receive(bytes, nullptr, 0); size > 0)
      each->send(std::span(bytes).first(size), nullptr, 0);
  }
}

}  // namespace

// An input has the layout of a classic capture, so that any can be a seed. Bit 0 of a frame's
// timestamp leaves it as it is, and the rest of that byte is the pause after it.
void frames(const Loop& loop) {
  run_board({}, [&] {
    net_device* dev = __dev_get_by_name(&init_net, "eth0");
    Link link(*cpu.clock, wire_of(dev), {}, 1, nullptr);
    uint32_t first_sequence = 0;
    link.on_frame = [&](soc::Bytes frame) {
      const std::optional<tcp::Segment> segment = Packet(frame).segment();
      if (segment && segment->has(tcp::kSyn)) first_sequence = segment->sequence.value;
    };
    bring_up(dev, {{usual_subnet(kDefaultIp), usual_subnet(kDefaultIp6)}, kDefaultMac}, true);
    dev->flags |= IFF_NOARP;
    loop([&](soc::Bytes input) {
      dev->flags ^= IFF_NOARP;
      TcpSocket listener;
      UdpSocket datagrams;
      std::vector<std::unique_ptr<TcpSocket>> accepted;
      listener.bind({{}, kPort});
      listener.listen(4);
      datagrams.bind({{}, kPort});
      for (size_t at = 24; at + 16 + soc::kEthernetHeaderSize <= input.size();) {
        const uint8_t options = input[at + 4];
        const size_t size = std::clamp<size_t>(soc::load<uint16_t>(&input[at + 8]),
                                               soc::kEthernetHeaderSize, input.size() - at - 16);
        Frame frame(&input[at + 16], &input[at + 16] + size);
        at += 16 + size;
        if (!(options & 1)) aim(frame, first_sequence);
        link.send(std::move(frame));
        sleep_for(options > 250 ? 1s : 2ms);
        echo(listener, accepted);
      }
      if (!findings().empty()) std::abort();
    });
  });
}

// An input is the start of a card.
void fat(const Loop& loop) {
  const MemoryFile card;
  if (ftruncate(card.fd(), kCardSize)) std::abort();
  const shell::Script work = shell::parse_script(R"(
mount /dev/mmcblk0 /mnt || exit
cd /mnt; ls -l . dir dir/sub; head -c 9000 a.txt dir/a_long_file_name.txt
echo more >> a.txt; cp a.txt 'dir/Another long name'; mkdir dir/sub/new; mv dir/sub moved
echo less > dir/a_long_file_name.txt; rm -r dir moved a.txt
cd /; umount /mnt)",
                                                 "work");
  run_board({.sd_image = "/proc/self/fd/" + std::to_string(card.fd())}, [&] {
    init_file_systems();
    sys_mkdir("/mnt", 0755);
    loop([&](soc::Bytes input) {
      Frame image(kCardSize);
      soc::copy(input.first(std::min(input.size(), kCardSize)), image.data());
      if (pwrite(card.fd(), image.data(), kCardSize, 0) != kCardSize) std::abort();
      int status = 0;
      sys_wait(sys_fork("sh",
                        [&] {
                          for (int fd = 0; fd < 3; ++fd) sys_open("/dev/null", O_RDWR, 0);
                          return shell::guarded([&] { return shell::Interpreter().run(work); });
                        }),
               status);
      if (!findings().empty()) std::abort();
    });
  });
}

}  // namespace drydock::fuzz
