// Plain transfers, and SMBus's made of them.
#include <algorithm>
#include <array>
#include <span>

#include "kernel/core/events.h"
#include "kernel/sched/scheduler.h"
#include "linux/i2c.h"
#include "linux/slab.h"

namespace drydock {
namespace {

i2c_msg message(const i2c_client& client, u16 flags, const void* bytes, size_t size) {
  return {client.addr, static_cast<u16>((client.flags & I2C_M_TEN) | flags), static_cast<u16>(size),
          static_cast<u8*>(const_cast<void*>(bytes))};
}

int one_message(const i2c_client& client, u16 flags, const void* bytes, int count) {
  i2c_msg only = message(client, flags, bytes, count);
  const int done = i2c_transfer(client.adapter, &only, 1);
  return done == 1 ? count : done;
}

// Writes `head` and `body` as one message, and then reads into `in`. Gives 0 or an error.
int smbus(const i2c_client* client, std::initializer_list<u8> head, std::span<const u8> body,
          std::span<u8> in) {
  // An adapter may use DMA, which cannot reach the stack.
  const size_t out_size = head.size() + body.size();
  auto* buffer = static_cast<u8*>(kmalloc(out_size + in.size(), GFP_KERNEL));
  if (!buffer) return -ENOMEM;
  std::ranges::copy(body, std::ranges::copy(head, buffer).out);
  std::array messages{message(*client, 0, buffer, out_size),
                      message(*client, I2C_M_RD, buffer + out_size, in.size())};
  const int count = (out_size != 0) + !in.empty();
  const int done = i2c_transfer(client->adapter, &messages.at(out_size == 0), count);
  if (done == count) std::copy_n(buffer + out_size, in.size(), in.begin());
  kfree(buffer);
  return done == count ? 0 : done < 0 ? done : -EIO;
}

s32 read_number(const i2c_client* client, std::initializer_list<u8> command, size_t size) {
  std::array<u8, 2> bytes{};
  const int error = smbus(client, command, {}, std::span(bytes).first(size));
  return error ? error : bytes[0] | bytes[1] << 8;
}

u8 block_size(u8 length) { return std::min<u8>(length, I2C_SMBUS_BLOCK_MAX); }

}  // namespace

int i2c_transfer(i2c_adapter* adapter, i2c_msg* msgs, int count) {
  if (!adapter->algo->xfer) return -EOPNOTSUPP;
  if (WARN(!msgs || count < 1, "an I2C transfer of no messages")) return -EINVAL;
  const MutexLock lock(adapter->bus_lock);
  if (should_fail("an I2C transfer")) return -EIO;
  int result = -EAGAIN;
  for (int tries = 0; result == -EAGAIN && tries <= adapter->retries; ++tries)
    result = adapter->algo->xfer(adapter, msgs, count);
  return result;
}

int i2c_master_send(const i2c_client* client, const char* bytes, int count) {
  return one_message(*client, 0, bytes, count);
}
int i2c_master_recv(const i2c_client* client, char* bytes, int count) {
  return one_message(*client, I2C_M_RD, bytes, count);
}

s32 i2c_smbus_read_byte(const i2c_client* client) { return read_number(client, {}, 1); }
s32 i2c_smbus_read_byte_data(const i2c_client* client, u8 command) {
  return read_number(client, {command}, 1);
}
s32 i2c_smbus_read_word_data(const i2c_client* client, u8 command) {
  return read_number(client, {command}, 2);
}

s32 i2c_smbus_read_word_swapped(const i2c_client* client, u8 command) {
  const s32 word = i2c_smbus_read_word_data(client, command);
  return word < 0 ? word : swab16(word);
}

s32 i2c_smbus_write_byte(const i2c_client* client, u8 value) {
  return smbus(client, {value}, {}, {});
}
s32 i2c_smbus_write_byte_data(const i2c_client* client, u8 command, u8 value) {
  return smbus(client, {command, value}, {}, {});
}
s32 i2c_smbus_write_word_data(const i2c_client* client, u8 command, u16 value) {
  return smbus(client, {command, static_cast<u8>(value), static_cast<u8>(value >> 8)}, {}, {});
}
s32 i2c_smbus_write_word_swapped(const i2c_client* client, u8 command, u16 value) {
  return i2c_smbus_write_word_data(client, command, swab16(value));
}

s32 i2c_smbus_read_i2c_block_data(const i2c_client* client, u8 command, u8 length, u8* bytes) {
  const int error = smbus(client, {command}, {}, {bytes, block_size(length)});
  return error ? error : block_size(length);
}
s32 i2c_smbus_write_i2c_block_data(const i2c_client* client, u8 command, u8 length,
                                   const u8* bytes) {
  return smbus(client, {command}, {bytes, block_size(length)}, {});
}
s32 i2c_smbus_write_block_data(const i2c_client* client, u8 command, u8 length, const u8* bytes) {
  return smbus(client, {command, block_size(length)}, {bytes, block_size(length)}, {});
}

}  // namespace drydock
