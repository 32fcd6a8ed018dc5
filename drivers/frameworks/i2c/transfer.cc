// Plain transfers, within what the adapter says that it can do.
#include <span>

#include "kernel/core/cpu.h"
#include "kernel/core/events.h"
#include "linux/i2c.h"
#include "linux/slab.h"

namespace drydock {
namespace {

bool exceeds(u16 length, u16 limit) { return limit && length > limit; }

bool suits(const i2c_adapter_quirks& quirks, std::span<const i2c_msg> msgs) {
  const auto reads = [](const i2c_msg& msg) -> bool { return msg.flags & I2C_M_RD; };
  const bool combines = quirks.flags & I2C_AQ_COMB;
  if (exceeds(msgs.size(), combines ? 2 : quirks.max_num_msgs)) return false;
  if (combines && msgs.size() == 2) {
    return !(quirks.flags & I2C_AQ_COMB_WRITE_FIRST && reads(msgs[0])) &&
           !(quirks.flags & I2C_AQ_COMB_READ_SECOND && !reads(msgs[1])) &&
           !(quirks.flags & I2C_AQ_COMB_SAME_ADDR && msgs[0].addr != msgs[1].addr) &&
           !exceeds(msgs[0].len, quirks.max_comb_1st_msg_len) &&
           !exceeds(msgs[1].len, quirks.max_comb_2nd_msg_len);
  }
  for (const i2c_msg& msg : msgs) {
    if (exceeds(msg.len, reads(msg) ? quirks.max_read_len : quirks.max_write_len) ||
        (!msg.len &&
         quirks.flags & (reads(msg) ? I2C_AQ_NO_ZERO_LEN_READ : I2C_AQ_NO_ZERO_LEN_WRITE)))
      return false;
  }
  return true;
}

}  // namespace

int __i2c_transfer(i2c_adapter* adapter, i2c_msg* msgs, int count) {
  if (!adapter->algo->xfer) return -EOPNOTSUPP;
  if (WARN(!msgs || count < 1, "an I2C transfer of no messages")) return -EINVAL;
  if (WARN(adapter->suspended, "an I2C transfer while its adapter is suspended")) return -ESHUTDOWN;
  if (adapter->quirks && !suits(*adapter->quirks, std::span(msgs, count))) {
    dev_err(&adapter->dev, "this adapter cannot do such a transfer\n");
    return -EOPNOTSUPP;
  }
  if (should_fail("an I2C transfer")) return -EIO;
  int result = -EAGAIN;
  for (int tries = 0; result == -EAGAIN && tries <= adapter->retries; ++tries)
    result = adapter->algo->xfer(adapter, msgs, count);
  return result;
}

int i2c_transfer(i2c_adapter* adapter, i2c_msg* msgs, int count) {
  i2c_lock_bus(adapter, I2C_LOCK_SEGMENT);
  const int result = __i2c_transfer(adapter, msgs, count);
  i2c_unlock_bus(adapter, I2C_LOCK_SEGMENT);
  return result;
}

int i2c_transfer_buffer_flags(const i2c_client* client, char* bytes, int count, u16 flags) {
  i2c_msg only{client->addr, static_cast<u16>((client->flags & I2C_M_TEN) | flags),
               static_cast<u16>(count), reinterpret_cast<u8*>(bytes)};
  const int done = i2c_transfer(client->adapter, &only, 1);
  return done == 1 ? count : done;
}

u8* i2c_get_dma_safe_msg_buf(i2c_msg* msg, unsigned threshold) {
  if (!msg->len || msg->len < threshold) return nullptr;
  if (msg->flags & I2C_M_DMA_SAFE) return msg->buf;
  return static_cast<u8*>(msg->flags & I2C_M_RD ? kzalloc(msg->len, GFP_KERNEL)
                                                : kmemdup(msg->buf, msg->len, GFP_KERNEL));
}

void i2c_put_dma_safe_msg_buf(u8* buffer, i2c_msg* msg, bool transferred) {
  if (!buffer || buffer == msg->buf) return;
  if (transferred && msg->flags & I2C_M_RD) linux_memcpy(msg->buf, buffer, msg->len);
  kfree(buffer);
}

}  // namespace drydock
