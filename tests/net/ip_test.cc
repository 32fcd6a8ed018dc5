// Fragments, loopback, multicast, VLANs and forwarding.
#include "kernel/time/time.h"
#include "net/core/virtual_devices.h"
#include "net/socket/udp.h"
#include "tests/support/host.h"
#include "tests/support/traffic.h"
#include "tools/testing/board.h"
#include "tools/testing/peer.h"

namespace drydock::test {
namespace {

Frame with_header_word(Frame frame, size_t offset, uint16_t value) {
  std::ranges::copy(big_endian(value, 2), &frame[14 + offset]);
  frame[24] = frame[25] = 0;
  std::ranges::copy(big_endian(internet_checksum({&frame[14], &frame[34]}), 2), &frame[24]);
  return frame;
}

Frame piece(const Frame& message, size_t from, size_t to) {
  return with_header_word(ipv4(kPeer, kBoard, 1, {message.data() + from, message.data() + to}), 6,
                          from / 8 | (to < message.size() ? 0x2000 : 0));
}

TEST(Ip, ReassemblesInAnyOrderAndFragmentsTheReply) {
  on_board([] {
    Peer peer;
    std::mt19937 random(1);
    for (int round = 0; round < 100; ++round) {
      const Frame request = ip_payload(echo_request(round, 2000 + random() % 20'000));
      std::vector<Frame> pieces;
      for (size_t from = 0, to = 0; from < request.size(); from = to) {
        to = std::min(from + 8 * (1 + random() % 185), request.size());
        pieces.push_back(piece(request, from, to));
      }
      std::ranges::shuffle(pieces, random);
      pieces.insert(pieces.end() - 1, Frame(pieces[random() % (pieces.size() - 1)]));
      Frame reply;
      for (const Frame& each : peer.exchange(pieces)) {
        EXPECT_EQ((word_at(each, 20) & 0x1fff) * 8, reply.size());
        reply = reply + ip_payload(each);
      }
      ASSERT_EQ(reply.size(), request.size());
      EXPECT_EQ(internet_checksum(reply), 0);
      EXPECT_TRUE(std::equal(request.begin() + 4, request.end(), reply.begin() + 4));
    }
  });
}

TEST(Ip, DropsOverlapsAndReportsADatagramThatNeverCompletes) {
  on_board([] {
    Peer peer;
    const Frame request = ip_payload(echo_request(1, 2034));
    EXPECT_TRUE(peer.exchange({piece(request, 0, 1000), piece(request, 992, 2000)}, 31s).empty());
    const std::vector<Frame> errors = peer.exchange({piece(request, 0, 1000)}, 31s);
    ASSERT_EQ(errors.size(), 1);
    EXPECT_EQ(word_at(ip_payload(errors[0]), 0), 11 << 8 | 1);
  });
}

TEST(Ip, CarriesTcpAndLargeDatagramsOverLoopback) {
  on_board([] {
    {
      const RtnlLock lock;
      ASSERT_EQ(dev_set_mtu(&loopback_device(), 1500), 0);
    }
    TcpSocket listener;
    UdpSocket server;
    ASSERT_EQ(listener.bind({{}, 80}) | listener.listen(1) | server.bind({{}, 53}), 0);
    EXPECT_EQ(TcpSocket().bind({address("127.0.0.1"), 80}), -EADDRINUSE);
    for (const IpAddress& host : {address("127.0.0.1"), address("::1")}) {
      TcpSocket client;
      std::unique_ptr<TcpSocket> accepted;
      ASSERT_EQ(client.connect({host, 80}), 0);
      ASSERT_EQ(listener.accept(accepted), 0);
      EXPECT_EQ(accepted->ends(), client.ends().reversed());
      EXPECT_EQ(accepted->send(noise(100'000)), 100'000);
      accepted.reset();
      EXPECT_TRUE(send_and_collect(client, {}) == noise(100'000));

      UdpSocket sender;
      Frame got(60'000);
      EXPECT_EQ(sender.send({host, 53}, noise(got.size())), 0);
      EXPECT_EQ(server.receive(got, nullptr, HZ), got.size());
      EXPECT_TRUE(got == noise(got.size()));
      ASSERT_EQ(sender.connect({host, 54}), 0);
      sender.send(Frame(1));
      EXPECT_EQ(sender.receive(got, nullptr, HZ), -ECONNREFUSED);
    }
  });
}

TEST(Ip, ReceivesAGroupOnlyWhileItIsJoined) {
  on_board([] {
    Peer peer;
    const Frame datagram =
        udp(1, 5353, Frame(4), kPeer, {{1, 0, 0x5e, 0, 0, 251}, {224, 0, 0, 251}});
    UdpSocket socket;
    Frame got(10);
    ASSERT_EQ(socket.bind({{}, 5353}), 0);
    peer.exchange({datagram});
    EXPECT_EQ(socket.receive(got, nullptr, 0), -EAGAIN);
    ASSERT_EQ(socket.join(address("224.0.0.251")), 0);
    peer.exchange({datagram});
    EXPECT_EQ(socket.receive(got, nullptr, 0), 4);
  });
}

TEST(Ip, ReportsASocketsGroupInTheVersionThatRoutersSpeak) {
  on_board([] {
    Peer peer;
    const Frame group{239, 1, 2, 3};
    const auto ask = [&](const Frame& rest) {
      Frame query = Frame{0x11, 10, 0, 0} + Frame(4) + rest;
      std::ranges::copy(big_endian(internet_checksum(query), 2), &query[2]);
      return ipv4(kPeer, {{1, 0, 0x5e, 0, 0, 1}, {224, 0, 0, 1}}, 2, query);
    };
    // Gives the messages without their checksums.
    const auto reports = [&](const std::vector<Frame>& frames) {
      std::vector<Frame> messages;
      for (const Frame& each : peer.exchange(frames, 1500ms)) {
        EXPECT_EQ(each[22], 1) << "time to live";
        EXPECT_EQ(word_at(each, 34), 0x9404) << "router alert";
        Frame& message = messages.emplace_back(&each[38], each.data() + 14 + word_at(each, 16));
        EXPECT_EQ(internet_checksum(message), 0);
        message[2] = message[3] = 0;
      }
      return messages;
    };
    const auto record = [&](uint8_t type) {
      return Frame{0x22, 0, 0, 0, 0, 0, 0, 1, type, 0, 0, 0} + group;
    };
    EXPECT_TRUE(reports({ask(Frame(4))}).empty());
    std::optional<UdpSocket> socket(std::in_place);
    ASSERT_EQ(socket->join(address("239.1.2.3")), 0);
    EXPECT_EQ(reports({}), std::vector(2, record(4)));
    EXPECT_EQ(reports({ask(Frame(4))}), std::vector(1, record(2)));
    EXPECT_EQ(reports({ask({})}), std::vector(1, Frame{0x16, 0, 0, 0} + group));
    socket.reset();
    EXPECT_EQ(reports({}), std::vector(2, Frame{0x17, 0, 0, 0} + group));
    EXPECT_TRUE(reports({ask({})}).empty());
  });
}

TEST(Ip, ReportsAnIpv6GroupWhenItIsJoinedAskedForAndLeft) {
  on_board([] {
    Peer peer;
    const Frame addresses = Frame{0xfe, 0x80} + big_endian(0, 6) + big_endian(1, 8) +
                            Frame{0xff, 2} + big_endian(0, 6) + big_endian(1, 8);
    Frame query = Frame{130, 0, 0, 0, 0, 100} + Frame(22);
    std::ranges::copy(big_endian(internet_checksum(addresses + Frame{0, 28, 0, 58} + query), 2),
                      &query[2]);
    const auto record_types = [&](const std::vector<Frame>& frames) {
      Frame types;
      for (const Frame& each : peer.exchange(frames, 1500ms)) {
        EXPECT_EQ(each.at(62), 143);
        EXPECT_EQ(each.back(), 0xfb);
        types.push_back(each.at(70));
      }
      return types;
    };
    std::optional<UdpSocket> socket(std::in_place);
    ASSERT_EQ(socket->join(address("ff02::fb")), 0);
    EXPECT_EQ(record_types({}), Frame(2, 4));
    EXPECT_EQ(record_types({ethernet(kPeer, {{0x33, 0x33, 0, 0, 0, 1}}, 0x86dd,
                                     Frame{0x60, 0, 0, 0, 0, 28, 58, 1} + addresses + query)}),
              Frame(1, 2));
    socket.reset();
    EXPECT_EQ(record_types({}), Frame(2, 3));
  });
}

TEST(Ip, AnEchoReplyRecordsItsRoute) {
  on_board([] {
    Peer peer;
    Frame request =
        ipv4(kPeer, kBoard, 1, Frame{7, 11, 4} + Frame(9) + ip_payload(echo_request(1)));
    request[14] += 3;
    request[24] = request[25] = 0;
    std::ranges::copy(big_endian(internet_checksum({&request[14], &request[46]}), 2), &request[24]);
    const std::vector<Frame> replies = peer.exchange({request});
    ASSERT_EQ(replies.size(), 1);
    EXPECT_EQ(Frame(&replies[0][34], &replies[0][47]),
              (Frame{7, 11, 12, 192, 0, 2, 2, 192, 0, 2, 2, 0, 0}));
    EXPECT_EQ(internet_checksum({&replies[0][14], &replies[0][46]}), 0);
  });
}

TEST(Ip, SegmentsInSoftwareForADeviceWithoutTso) {
  on_board([] {
    Peer peer;
    peer.dev().features &= ~NETIF_F_ALL_TSO;
    const Frame data = noise(2500);
    const Frame whole = ipv4(kBoard, kPeer, 6, Frame(12) + Frame{0x50, 0x11} + Frame(6) + data);
    sk_buff* skb = netdev_alloc_skb(&peer.dev(), whole.size());
    skb_put_data(skb, whole.data(), whole.size());
    skb->protocol = cpu_to_be16(ETH_P_IP);
    skb_set_network_header(skb, 14);
    skb_set_transport_header(skb, 34);
    skb_shinfo(skb)->gso_size = 1000;
    skb_shinfo(skb)->gso_type = SKB_GSO_TCPV4;
    EXPECT_EQ(dev_queue_xmit(skb), NET_XMIT_SUCCESS);
    Frame got;
    for (const Frame& each : peer.exchange()) {
      EXPECT_TRUE(checksums_are_good(each));
      EXPECT_EQ(word_at(each, 40), got.size()) << "sequence number";
      got.insert(got.end(), each.begin() + 54, each.end());
      EXPECT_EQ(each[47] & 1, got.size() == data.size()) << "FIN";
    }
    EXPECT_TRUE(got == data);
  });
}

TEST(Ip, AnswersInAVlanOnlyIfItHasADeviceThere) {
  on_board([] {
    Peer peer;
    const Host far{kPeer.mac, {10, 0, 0, 1}};
    const Host own{kBoard.mac, {10, 0, 0, 2}};
    {
      const RtnlLock lock;
      ASSERT_EQ(add_vlan(peer.dev(), "blue", 5), 0);
      net_device* vlan = __dev_get_by_name(&init_net, "blue");
      ASSERT_EQ(dev_open(vlan, nullptr) | add_address(*vlan, address("10.0.0.2"), 24), 0);
    }
    EXPECT_TRUE(peer.exchange({with_vlan_tag(arp(far, own, true), 6)}).empty());
    std::vector<Frame> replies = peer.exchange({with_vlan_tag(arp(far, own, true), 5)});
    ASSERT_EQ(replies.size(), 1);
    replies[0].resize(64);
    EXPECT_EQ(replies[0], with_vlan_tag(arp(own, far, false), 5));
  });
}

TEST(Ip, ForwardsBetweenThePortsOnlyWhenToldTo) {
  Boot boot;
  boot.options.overlays = {source_path("soc/boards/second-port.dtso")};
  on_board(boot, [] {
    const Host router{{2, 0, 0, 0, 0, 3}, {10, 0, 0, 2}};
    const Host inside{{2, 0, 0, 0, 0, 4}, {10, 0, 0, 1}};
    Peer first;
    Peer second("eth1", router);
    second.exchange({arp(inside, router, true)});
    const Frame packet = udp(1, 2, noise(100), kPeer, {kBoard.mac, inside.ip});
    first.exchange({packet});
    EXPECT_TRUE(second.exchange().empty());

    forwarding = true;
    const std::vector<Frame> errors =
        first.exchange({packet, with_header_word(packet, 8, 1 << 8 | 17)});
    ASSERT_EQ(errors.size(), 1);
    EXPECT_EQ(ip_payload(errors[0])[0], 11) << "time exceeded";
    const std::vector<Frame> passed = second.exchange();
    ASSERT_EQ(passed.size(), 1);
    EXPECT_EQ(passed[0][22], 63);
    EXPECT_EQ(ip_payload(passed[0]), ip_payload(packet));
    EXPECT_TRUE(checksums_are_good(passed[0]));
  });
}

}  // namespace
}  // namespace drydock::test
