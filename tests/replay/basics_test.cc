// `drydock replay`, from the command line to the files that it writes.
#include <sys/stat.h>

#include <algorithm>
#include <random>
#include <regex>

#include "tests/support/host.h"
#include "tools/testing/frames.h"

namespace drydock::test {
namespace {

constexpr uint64_t kSecond = 1'000'000'000;

class Replay : public testing::Test {
 protected:
  // Returns what the board sent, apart from ARP.
  std::vector<TimedFrame> play(const std::vector<TimedFrame>& frames,
                               const Arguments& options = {"--ip", "192.0.2.2/24"}) {
    work.write("in.pcap", pcap_file(frames));
    result = work.drydock(
        Arguments{"replay", "in.pcap", "-o", "out.pcap", "--json", "result.json"} + options);
    json = read_file(work / "result.json");
    std::vector<TimedFrame> replies = parse_pcap(read_file(work / "out.pcap"));
    std::erase_if(replies,
                  [](const TimedFrame& each) { return word_at(each.bytes, 12) != 0x0800; });
    return replies;
  }

  uint64_t sum_of_fates() const {
    const size_t start = json.find("\"fates\"");
    const std::string fates = json.substr(start, json.find('}', start) - start);
    const std::regex count("\": (\\d+)");
    uint64_t sum = 0;
    for (std::sregex_iterator each(fates.begin(), fates.end(), count), end; each != end; ++each)
      sum += std::stoull((*each)[1]);
    return sum;
  }

  Workspace work;
  ProcessResult result;
  std::string json;
};

TEST_F(Replay, AnswersEverySizeWithChecksumsThatTsharkFindsGood) {
  std::vector<Frame> requests;
  for (size_t size = 60; size <= 1514; ++size) requests.push_back(echo_request(size, size));
  const std::vector<TimedFrame> replies = play(back_to_back(requests));
  EXPECT_EQ(result.status, 0) << result.errors;
  ASSERT_EQ(replies.size(), requests.size());
  for (size_t i = 0; i < replies.size(); ++i) {
    EXPECT_TRUE(is_echo_reply_to(replies[i].bytes, requests[i])) << i;
    if (i) {
      EXPECT_GE(replies[i].nanoseconds - replies[i - 1].nanoseconds, (requests[i].size() + 24) * 80)
          << "faster than the wire";
    }
  }
  work.drydock({"replay", "in.pcap", "-o", "out.pcapng"});
  for (const char* file : {"out.pcap", "out.pcapng"}) {
    const ProcessResult good =
        run_process({"tshark", "-r", file, "-o", "ip.check_checksum:TRUE", "-Y",
                     "icmp.type == 0 && icmp.checksum.status == 1 && ip.checksum.status == 1"},
                    work.path());
    EXPECT_EQ(std::ranges::count(good.output, '\n'), requests.size()) << good.errors;
  }
}

TEST_F(Replay, KeepsTheCapturesTimingAndItsNeighboursForHours) {
  const Host distant{{2, 0, 0, 0, 0, 7}, {203, 0, 113, 5}};
  std::vector<TimedFrame> requests;
  for (uint16_t i = 0; i < 200; ++i)
    requests.push_back(
        {(2'200'000'000 + 37 * i) * kSecond, echo_request(i, 98, i % 2 ? kPeer : distant)});
  const std::vector<TimedFrame> replies = play(requests);
  ASSERT_EQ(replies.size(), requests.size());
  for (size_t i = 0; i < replies.size(); ++i) {
    EXPECT_TRUE(is_echo_reply_to(replies[i].bytes, requests[i].bytes));
    EXPECT_LT(replies[i].nanoseconds - requests[i].nanoseconds, 2'000'000);
  }
}

TEST_F(Replay, SpeedDividesTheGaps) {
  // The output keeps the capture's own times, but a timestamp reply has the board's.
  const Frame request = icmp(kPeer, kBoard, 13, Frame(16));
  const std::vector<TimedFrame> asked{{0, request}, {8 * kSecond, request}};
  for (const auto& [speed, gap] : {std::pair{"4", 2.0}, {"0.5", 16.0}, {"max", 0.0}}) {
    const std::vector<TimedFrame> replies = play(asked, {"--ip", "192.0.2.2", "--speed", speed});
    ASSERT_EQ(replies.size(), 2);
    EXPECT_NEAR(word_at(replies[1].bytes, 52) - word_at(replies[0].bytes, 52), gap * 1000, 5)
        << speed;
  }
}

TEST_F(Replay, GivesEachFrameOneFateOnAFaultyWire) {
  std::vector<Frame> requests;
  for (uint16_t i = 0; i < 1000; ++i) requests.push_back(echo_request(i, 200));
  const size_t answered = play(back_to_back(requests), {"--loss", "10"}).size();
  EXPECT_NEAR(answered, 900, 40);
  EXPECT_TRUE(contains(json, "\"wire: lost\": " + std::to_string(1000 - answered)));
  EXPECT_EQ(play(back_to_back({requests[0]}), {"--duplicate", "100"}).size(), 2);
  EXPECT_EQ(sum_of_fates(), 1);
  EXPECT_GE(play(back_to_back({requests[0]}), {"--delay", "30"}).at(0).nanoseconds,
            play(back_to_back({requests[0]})).at(0).nanoseconds + 30'000'000);

  const Arguments all{"--loss", "5", "--reorder", "20", "--duplicate", "5", "--corrupt", "5"};
  const std::vector<TimedFrame> replies = play(back_to_back(requests), all);
  EXPECT_FALSE(std::ranges::is_sorted(
      replies, {}, [](const TimedFrame& each) { return word_at(each.bytes, 40); }));
  EXPECT_TRUE(contains(json, "ICMP_CSUM"));
  EXPECT_EQ(sum_of_fates(), requests.size());
  work.drydock(Arguments{"replay", "in.pcap", "-o", "out.pcapng"} + all);
  EXPECT_FALSE(contains(read_file(work / "out.pcapng"), "still on its way"));
}

TEST_F(Replay, AnswersMoreHostsThanItsTablesHold) {
  std::vector<Frame> requests;
  for (uint32_t i = 0; i < 5000; ++i) {
    const auto high = static_cast<uint8_t>(i >> 8);
    const auto low = static_cast<uint8_t>(i);
    requests.push_back(echo_request(i, 64, {{6, 0, 0, 0, high, low}, {10, 1, high, low}}));
  }
  EXPECT_EQ(play(back_to_back(requests)).size(), requests.size());
}

TEST_F(Replay, TakesItsAddressesFromTheOptionsOrTheCapture) {
  const Host server{{0x60, 1, 2, 3, 4, 5}, {8, 8, 8, 8}};
  const std::vector<TimedFrame> requests = back_to_back({echo_request(1, 64, kPeer, server)});
  EXPECT_EQ(play(requests, {}).size(), 1);
  EXPECT_TRUE(contains(result.output, "8.8.8.8/24"));
  EXPECT_EQ(play(requests, {"--ip", "8.8.8.8/8"}).size(), 1);
  EXPECT_EQ(play(requests, {"--ip", "8.8.8.8/8", "--mac", "60-01-02-03-04-05"}).size(), 1);
  EXPECT_EQ(play(requests, {"--ip", "8.8.4.4/8", "--mac", "60:01:02:03:04:05"}).size(), 0);
}

TEST_F(Replay, SaysWhereAndWhyEachFrameEnded) {
  Frame bad_sum = echo_request(1);
  Frame bad_header = bad_sum;
  bad_sum.back() ^= 1;
  bad_header[22] ^= 1;
  play(back_to_back({echo_request(1), bad_sum, bad_header,
                     echo_request(1, 64, kPeer, {{2, 0, 0, 0, 0, 9}, kBoard.ip}),
                     ethernet(kPeer, kBoard, 0x88b5, {}), ipv4(kPeer, kBoard, 253, {}), Frame(5)}));
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(sum_of_fates(), 7);
  for (const char* fate :
       {"delivered", "stack: ICMP_CSUM", "stack: IP_CSUM", "MAC: addressed to another station",
        "stack: UNHANDLED_PROTO", "stack: IP_NOPROTO"}) {
    EXPECT_TRUE(contains(json, "\"" + std::string(fate) + "\": 1"));
    EXPECT_TRUE(contains(result.output, "1  " + std::string(fate)));
  }
}

TEST_F(Replay, CountsMalformedFramesAndGivesTheSameBytesEachTime) {
  std::mt19937 random(4);
  std::vector<Frame> frames;
  for (uint16_t i = 0; i < 3000; ++i) {
    Frame frame = i % 3 == 0   ? echo_request(i, 90)
                  : i % 3 == 1 ? udp(i, 7, Frame(20))
                               : arp(kPeer, kBoard, true);
    for (unsigned n = random() % 3; n > 0; --n) frame[12 + random() % 36] = random();
    if (random() % 8 == 0) frame.resize(random() % 1600);
    frames.push_back(frame);
  }
  const auto everything = [&](const char* seed) {
    play(back_to_back(frames), {"--ip", "192.0.2.2/24", "--seed", seed});
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_EQ(sum_of_fates(), frames.size());
    return result.output + result.errors + json + read_file(work / "out.pcap");
  };
  const std::string first = everything("1");
  EXPECT_TRUE(everything("1") == first);
  EXPECT_TRUE(everything("2") != first);
}

TEST_F(Replay, AnswersNothingWithoutADriver) {
  work.write_module("idle.c", R"(#include <linux/platform_device.h>
    static const struct of_device_id ids[] = { { .compatible = "fsl,imx6ul-fec" }, {} };
    MODULE_DEVICE_TABLE(of, ids);
    static struct platform_driver driver = { .driver = { .name = "idle", .of_match_table = ids } };
    module_platform_driver(driver);)");
  EXPECT_TRUE(play(back_to_back({echo_request(1)}), {"-m", "idle.c"}).empty());
  EXPECT_EQ(result.status, 1);
  EXPECT_TRUE(contains(result.errors, "no driver has registered eth0"));
  EXPECT_EQ(sum_of_fates(), 1);
}

TEST_F(Replay, RefusesBadInputWithOneMessageAndHarmsNothing) {
  const std::string capture = pcap_file(back_to_back({echo_request(1)}));
  work.write("in.pcap", capture);
  work.write("out.pcap", "earlier");
  work.write("empty.pcap", "");
  work.write("notes.txt", "This is a long line of text, not a capture.\n");
  work.write("syntax.dts", "/dts-v1/;\n/ { a = ; };");
  work.write("bare.dts", "/dts-v1/;\n/ { };");
  work.write("short.dtb", read_file(data_folder() / "default.dtb").substr(0, 300));
  work.write("label.dtso", "/dts-v1/; /plugin/; &nothing { a; };");
  work.write("irq.dtso", "/dts-v1/; /plugin/; &fec2 { interrupts = <0 500 4>; };");
  work.write("overlap.dtso", "/dts-v1/; /plugin/; &uart1 { reg = <0x020b4000 0x100>; };");
  work.write("timer.dtso", "/dts-v1/; /plugin/; &gpt1 { status = \"disabled\"; };");
  fs::create_symlink("in.pcap", work / "link.pcap");
  fs::create_hard_link(work / "in.pcap", work / "hard.pcap");
  const auto files = [this] { return std::distance(fs::directory_iterator(work.path()), {}); };
  const auto files_before = files();

  const Arguments usual{"in.pcap", "-o", "out.pcap"};
  for (const auto& [arguments, why] : std::vector<std::pair<Arguments, const char*>>{
           {{"absent.pcap", "-o", "out.pcap"}, "absent.pcap: No such file"},
           {{"empty.pcap", "-o", "out.pcap"}, "empty"},
           {{"notes.txt", "-o", "out.pcap"}, "not a pcap"},
           {{".", "-o", "out.pcap"}, "directory"},
           {{"in.pcap", "-o", "./in.pcap"}, "is an input"},
           {{"in.pcap", "-o", "link.pcap"}, "is an input"},
           {{"in.pcap", "--json", "hard.pcap"}, "is an input"},
           {{"in.pcap", "-o", "no/such/folder.pcap"}, "No such file"},
           {usual + Arguments{"--json", "out.pcap"}, "two different outputs"},
           {usual + Arguments{"--ip", "192.0.2.256/24"}, "--ip 192.0.2.256/24"},
           {usual + Arguments{"--ip", "192.0.2.2/33"}, "prefix"},
           {usual + Arguments{"--mac", "02:00:00:00:00"}, "--mac"},
           {usual + Arguments{"--mac", "01:00:5e:00:00:01"}, "multicast"},
           {usual + Arguments{"--seed", "x"}, "--seed x"},
           {usual + Arguments{"--speed", "0"}, "--speed 0"},
           {usual + Arguments{"--filter", "tcp and inbound"}, "need a live interface"},
           {usual + Arguments{"--board", "syntax.dts"}, "syntax.dts:2"},
           {usual + Arguments{"--board", "bare.dts"}, "no memory node"},
           {usual + Arguments{"--board", "short.dtb"}, "damaged"},
           {usual + Arguments{"--overlay", "label.dtso"}, "no label 'nothing'"},
           {usual + Arguments{"--overlay", "irq.dtso"},
            "ethernet@20b4000: interrupt 0 is out of range"},
           {usual + Arguments{"--overlay", "overlap.dtso"}, "overlaps"},
           {usual + Arguments{"--overlay", "timer.dtso"}, "fsl,imx6ul-gpt"}}) {
    const ProcessResult refused = work.drydock(Arguments{"replay"} + arguments);
    EXPECT_EQ(refused.status, 2) << why;
    EXPECT_TRUE(contains(refused.errors, why));
    EXPECT_EQ(std::ranges::count(refused.errors, '\n'), 1) << refused.errors;
  }
  EXPECT_EQ(read_file(work / "in.pcap"), capture);
  EXPECT_EQ(read_file(work / "out.pcap"), "earlier");
  EXPECT_EQ(files(), files_before);
}

TEST_F(Replay, AFullDiskIsAnErrorThatLeavesTheEarlierFile) {
  work.write("in.pcap", pcap_file(back_to_back(std::vector<Frame>(200, echo_request(1, 1500)))));
  for (const char* option : {"-o", "--json"}) {
    const ProcessResult full = work.drydock({"replay", "in.pcap", option, "/dev/full"});
    EXPECT_EQ(full.status, 2);
    EXPECT_TRUE(contains(full.errors, "/dev/full: No space left on device"));
  }
  EXPECT_TRUE(fs::is_character_file("/dev/full"));
  work.write("out.pcap", "earlier");
  const ProcessResult limited = run_process(
      {"prlimit", "--fsize=100000", program(), "replay", "in.pcap", "-o", "out.pcap"}, work.path());
  EXPECT_EQ(limited.status, 2);
  EXPECT_EQ(read_file(work / "out.pcap"), "earlier");
}

}  // namespace
}  // namespace drydock::test
