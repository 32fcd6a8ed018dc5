// SMBus: by the adapter's own operation, or made of plain messages.
#include <algorithm>
#include <span>

#include "kernel/core/events.h"
#include "linux/i2c.h"
#include "linux/slab.h"

namespace drydock {
namespace {

// Room for a command, a count, a block and a checksum, each way. An adapter may use DMA, which
// cannot reach the stack.
struct Buffers {
  alignas(ARCH_KMALLOC_MINALIGN) u8 out[I2C_SMBUS_BLOCK_MAX + 3];
  alignas(ARCH_KMALLOC_MINALIGN) u8 in[I2C_SMBUS_BLOCK_MAX + 2];
};

// The bytes of `data` that a protocol sends, or that it brings back.
std::span<u8> payload(int protocol, i2c_smbus_data* data) {
  switch (protocol) {
    case I2C_SMBUS_BYTE:
    case I2C_SMBUS_BYTE_DATA: return {data->block, 1};
    case I2C_SMBUS_WORD_DATA:
    case I2C_SMBUS_PROC_CALL: return {data->block, 2};
    case I2C_SMBUS_I2C_BLOCK_DATA: return {data->block + 1, data->block[0]};
    default: return {data->block, data->block[0] + 1U};
  }
}

u8 checksum(std::span<const i2c_msg> msgs) {
  u8 crc = 0;
  for (const i2c_msg& msg : msgs) {
    const u8 address = i2c_8bit_addr_from_msg(&msg);
    crc = i2c_smbus_pec(i2c_smbus_pec(crc, &address, 1), msg.buf, msg.len);
  }
  return crc;
}

int emulate(i2c_adapter* adapter, u16 address, u16 flags, bool reads, u8 command, int protocol,
            i2c_smbus_data* data, Buffers& buffers) {
  const u16 common = (flags & I2C_M_TEN) | I2C_M_DMA_SAFE;
  i2c_msg both[] = {{address, common, 0, buffers.out},
                    {address, static_cast<u16>(common | I2C_M_RD), 0, buffers.in}};
  auto& [out, in] = both;
  const bool is_call = protocol == I2C_SMBUS_PROC_CALL || protocol == I2C_SMBUS_BLOCK_PROC_CALL;
  const bool counted = protocol == I2C_SMBUS_BLOCK_DATA || protocol == I2C_SMBUS_BLOCK_PROC_CALL;
  const bool has_data = protocol > I2C_SMBUS_BYTE;
  if (protocol != I2C_SMBUS_QUICK) out.buf[out.len++] = command;
  if (has_data && (!reads || is_call))
    out.len += std::ranges::copy(payload(protocol, data), out.buf + 1).out - (out.buf + 1);
  reads |= is_call;
  if (reads && protocol != I2C_SMBUS_QUICK) in.len = counted ? 1 : payload(protocol, data).size();
  if (counted) in.flags |= I2C_M_RECV_LEN;

  const std::span msgs = std::span(both).subspan(reads && !has_data, reads && has_data ? 2 : 1);
  const bool checked =
      flags & I2C_CLIENT_PEC && protocol != I2C_SMBUS_QUICK && protocol != I2C_SMBUS_I2C_BLOCK_DATA;
  if (checked && !reads) out.buf[out.len] = checksum(msgs);
  msgs.back().len += checked;
  const int done = __i2c_transfer(adapter, msgs.data(), static_cast<int>(msgs.size()));
  if (done != std::ssize(msgs)) return done < 0 ? done : -EIO;
  if (!reads || protocol == I2C_SMBUS_QUICK) return 0;
  if (counted && (data->block[0] = in.buf[0]) > I2C_SMBUS_BLOCK_MAX) return -EPROTO;
  // Bytes that end with their own checksum have one of 0.
  if (checked && checksum(msgs)) return -EBADMSG;
  std::copy_n(in.buf, payload(protocol, data).size(), payload(protocol, data).data());
  return 0;
}

s32 transact(const i2c_client* client, char direction, u8 command, int protocol,
             i2c_smbus_data* data) {
  return i2c_smbus_xfer(client->adapter, client->addr, client->flags, direction, command, protocol,
                        data);
}

s32 read_number(const i2c_client* client, u8 command, int protocol) {
  i2c_smbus_data data{.word = 0};
  const int error = transact(client, I2C_SMBUS_READ, command, protocol, &data);
  return error ? error : data.word;
}

s32 write_number(const i2c_client* client, u8 command, int protocol, u16 number) {
  i2c_smbus_data data{.word = number};
  return transact(client, I2C_SMBUS_WRITE, command, protocol, &data);
}

s32 read_block(const i2c_client* client, u8 command, int protocol, u8 length, u8* bytes) {
  i2c_smbus_data data{.block = {std::min<u8>(length, I2C_SMBUS_BLOCK_MAX)}};
  if (const int error = transact(client, I2C_SMBUS_READ, command, protocol, &data)) return error;
  linux_memcpy(bytes, data.block + 1, data.block[0]);
  return data.block[0];
}

s32 write_block(const i2c_client* client, u8 command, int protocol, u8 length, const u8* bytes) {
  i2c_smbus_data data{.block = {std::min<u8>(length, I2C_SMBUS_BLOCK_MAX)}};
  linux_memcpy(data.block + 1, bytes, data.block[0]);
  return transact(client, I2C_SMBUS_WRITE, command, protocol, &data);
}

}  // namespace

u8 i2c_smbus_pec(u8 crc, const u8* bytes, size_t size) {
  for (const u8 byte : std::span(bytes, size)) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = crc << 1 ^ (crc & 0x80 ? 0x07 : 0);
  }
  return crc;
}

s32 __i2c_smbus_xfer(i2c_adapter* adapter, u16 address, unsigned short flags, char direction,
                     u8 command, int protocol, i2c_smbus_data* data) {
  const bool sends_block = protocol == I2C_SMBUS_I2C_BLOCK_DATA ||
                           protocol == I2C_SMBUS_BLOCK_PROC_CALL ||
                           (protocol == I2C_SMBUS_BLOCK_DATA && direction == I2C_SMBUS_WRITE);
  if (sends_block && data->block[0] > I2C_SMBUS_BLOCK_MAX) return -EINVAL;
  if (auto* native = adapter->algo->smbus_xfer) {
    const int result = should_fail("an I2C transfer")
                           ? -EIO
                           : native(adapter, address, flags, direction, command, protocol, data);
    if (result != -EOPNOTSUPP || !adapter->algo->xfer) return result;
  }
  if (protocol < 0 || protocol > I2C_SMBUS_I2C_BLOCK_DATA) return -EOPNOTSUPP;
  auto* buffers = static_cast<Buffers*>(kzalloc(sizeof(Buffers), GFP_KERNEL | __GFP_NOFAIL));
  const int error = emulate(adapter, address, flags, direction == I2C_SMBUS_READ, command, protocol,
                            data, *buffers);
  kfree(buffers);
  return error;
}

s32 i2c_smbus_xfer(i2c_adapter* adapter, u16 address, unsigned short flags, char direction,
                   u8 command, int protocol, i2c_smbus_data* data) {
  i2c_lock_bus(adapter, I2C_LOCK_SEGMENT);
  const s32 result = __i2c_smbus_xfer(adapter, address, flags, direction, command, protocol, data);
  i2c_unlock_bus(adapter, I2C_LOCK_SEGMENT);
  return result;
}

s32 i2c_smbus_read_byte(const i2c_client* client) { return read_number(client, 0, I2C_SMBUS_BYTE); }
s32 i2c_smbus_read_byte_data(const i2c_client* client, u8 command) {
  return read_number(client, command, I2C_SMBUS_BYTE_DATA);
}
s32 i2c_smbus_read_word_data(const i2c_client* client, u8 command) {
  return read_number(client, command, I2C_SMBUS_WORD_DATA);
}

s32 i2c_smbus_read_word_swapped(const i2c_client* client, u8 command) {
  const s32 word = i2c_smbus_read_word_data(client, command);
  return word < 0 ? word : swab16(word);
}

s32 i2c_smbus_write_byte(const i2c_client* client, u8 value) {
  return transact(client, I2C_SMBUS_WRITE, value, I2C_SMBUS_BYTE, nullptr);
}
s32 i2c_smbus_write_byte_data(const i2c_client* client, u8 command, u8 value) {
  return write_number(client, command, I2C_SMBUS_BYTE_DATA, value);
}
s32 i2c_smbus_write_word_data(const i2c_client* client, u8 command, u16 value) {
  return write_number(client, command, I2C_SMBUS_WORD_DATA, value);
}
s32 i2c_smbus_write_word_swapped(const i2c_client* client, u8 command, u16 value) {
  return i2c_smbus_write_word_data(client, command, swab16(value));
}

s32 i2c_smbus_read_i2c_block_data(const i2c_client* client, u8 command, u8 length, u8* bytes) {
  return read_block(client, command, I2C_SMBUS_I2C_BLOCK_DATA, length, bytes);
}
s32 i2c_smbus_read_block_data(const i2c_client* client, u8 command, u8* bytes) {
  return read_block(client, command, I2C_SMBUS_BLOCK_DATA, 0, bytes);
}
s32 i2c_smbus_write_i2c_block_data(const i2c_client* client, u8 command, u8 length,
                                   const u8* bytes) {
  return write_block(client, command, I2C_SMBUS_I2C_BLOCK_DATA, length, bytes);
}
s32 i2c_smbus_write_block_data(const i2c_client* client, u8 command, u8 length, const u8* bytes) {
  return write_block(client, command, I2C_SMBUS_BLOCK_DATA, length, bytes);
}

s32 i2c_smbus_read_i2c_block_data_or_emulated(const i2c_client* client, u8 command, u8 length,
                                              u8* bytes) {
  if (i2c_check_functionality(client->adapter, I2C_FUNC_SMBUS_READ_I2C_BLOCK))
    return i2c_smbus_read_i2c_block_data(client, command, length, bytes);
  length = std::min<u8>(length, I2C_SMBUS_BLOCK_MAX);
  for (u8 i = 0; i < length; ++i) {
    const s32 byte = i2c_smbus_read_byte_data(client, command + i);
    if (byte < 0) return byte;
    bytes[i] = byte;
  }
  return length;
}

}  // namespace drydock
