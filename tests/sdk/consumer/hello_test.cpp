#include <drydock/testing.h>

using namespace drydock::test;
using namespace std::chrono_literals;

TEST(Hello, GreetsWhileTheBoardAnswers) {
  on_board([] {
    ASSERT_EQ(insmod(HELLO, {"whom=board"}), 0);
    EXPECT_NE(kernel_log().find("hello, board"), std::string::npos);

    Peer peer;
    const Frame request = echo_request(1);
    const std::vector<Frame> replies = peer.exchange({request});
    ASSERT_EQ(replies.size(), 1);
    EXPECT_TRUE(is_echo_reply_to(replies[0], request));

    constexpr uint32_t kInterruptMask = 0x020b'4008;
    EXPECT_NE(read_register(kInterruptMask), 0);
    write_register(kInterruptMask, 0);
    advance(1ms);
    EXPECT_EQ(peer.ping(), 0);
    EXPECT_EQ(rmmod("hello"), 0);
  });
}
