// /dev/i2c-N, through which a program can talk to a chip that has no driver.
#include <vector>

#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/i2c/i2c.h"
#include "linux/fs.h"

namespace drydock {
namespace {

constexpr unsigned kI2cMajor = 89;
constexpr size_t kLongestMessage = 8192;
constexpr u32 kMostMessages = 42;
constexpr unsigned kTimeoutUnitMs = 10;

enum Request : u16 {
  kSetRetries = 0x701,
  kSetTimeout = 0x702,
  kSetTarget = 0x703,
  kUseTenBits = 0x704,
  kGetFunctions = 0x705,
  kForceTarget = 0x706,
  kTransfer = 0x707,
  kUseChecksums = 0x708,
  kSmbus = 0x720,
};

const class_ kNodeClass{.name = "i2c-dev"};

i2c_client& client_of(const file* opened) {
  return *static_cast<i2c_client*>(opened->private_data);
}

int open_node(inode* node, file* opening) {
  i2c_adapter* adapter = i2c_get_adapter(static_cast<int>(iminor(node)));
  if (adapter) opening->private_data = new i2c_client{.adapter = adapter};
  return adapter ? 0 : -ENODEV;
}

int release_node(inode* /*node*/, file* opened) {
  i2c_put_adapter(client_of(opened).adapter);
  delete &client_of(opened);
  return 0;
}

// A Word is as wide as the calling program's pointers and longs.
template <class Word>
struct MessageOf {
  u16 address, flags, length;
  Word bytes;
};
using UserMessage = MessageOf<u64>;

// The first byte of a counted read says how many bytes come besides the data.
int prepare_counted_read(i2c_msg& msg) {
  if (!(msg.flags & I2C_M_RD) || !msg.buf[0] || msg.len < msg.buf[0] + I2C_SMBUS_BLOCK_MAX)
    return -EINVAL;
  msg.len = msg.buf[0];
  return 0;
}

int transfer(i2c_adapter* adapter, std::span<const UserMessage> asked) {
  std::vector<i2c_msg> msgs;
  int result = 0;
  for (const UserMessage& each : asked) {
    u8* bytes = allocate<u8>(each.length);
    msgs.push_back(
        {each.address, static_cast<u16>(each.flags | I2C_M_DMA_SAFE), each.length, bytes});
    if (each.length > kLongestMessage) result = -EINVAL;
    if (!result) result = bytes ? take_from_user(bytes, each.bytes, each.length) : -ENOMEM;
    if (!result && each.flags & I2C_M_RECV_LEN) result = prepare_counted_read(msgs.back());
  }
  if (!result) result = i2c_transfer(adapter, msgs.data(), static_cast<int>(msgs.size()));
  for (size_t i = 0; i < msgs.size(); ++i) {
    if (result > 0 && asked[i].flags & I2C_M_RD &&
        give_to_user(asked[i].bytes, msgs[i].buf, std::min(asked[i].length, msgs[i].len)))
      result = -EFAULT;
    kfree(msgs[i].buf);
  }
  return result;
}

ssize_t move_bytes(const file* opened, const char* buffer, size_t size, u16 flags) {
  const UserMessage only{
      client_of(opened).addr, static_cast<u16>(flags | (client_of(opened).flags & I2C_M_TEN)),
      static_cast<u16>(std::min(size, kLongestMessage)), reinterpret_cast<uintptr_t>(buffer)};
  const int done = transfer(client_of(opened).adapter, {&only, 1});
  return done == 1 ? only.length : done;
}

template <class Word>
int transfer_listed(i2c_adapter* adapter, unsigned long argument) {
  struct {
    Word messages;
    u32 count;
  } list{};
  if (const int error = take_from_user(list, argument)) return error;
  if (!list.count || list.count > kMostMessages) return -EINVAL;
  std::vector<UserMessage> asked;
  for (MessageOf<Word> each{}; asked.size() < list.count;) {
    if (const int error = take_from_user(each, list.messages + asked.size() * sizeof(each)))
      return error;
    asked.push_back({each.address, each.flags, each.length, each.bytes});
  }
  return transfer(adapter, asked);
}

template <class Word>
int smbus(const i2c_client& client, unsigned long argument) {
  struct {
    u8 direction, command;
    u32 protocol;
    Word data;
  } asked{};
  if (const int error = take_from_user(asked, argument)) return error;
  if (asked.direction > I2C_SMBUS_READ || asked.protocol > I2C_SMBUS_I2C_BLOCK_DATA) return -EINVAL;
  const bool has_data = asked.protocol > I2C_SMBUS_BYTE || (asked.protocol && asked.direction);
  if (has_data && !asked.data) return -EINVAL;
  i2c_smbus_data data{.block = {}};
  const size_t size = !has_data                               ? 0
                      : asked.protocol <= I2C_SMBUS_BYTE_DATA ? sizeof(data.byte)
                      : asked.protocol <= I2C_SMBUS_PROC_CALL ? sizeof(data.word)
                                                              : sizeof(data);
  if (const int error = take_from_user(&data, asked.data, size)) return error;
  if (asked.protocol == I2C_SMBUS_I2C_BLOCK_BROKEN) {
    asked.protocol = I2C_SMBUS_I2C_BLOCK_DATA;
    if (asked.direction) data.block[0] = I2C_SMBUS_BLOCK_MAX;
  }
  const int error =
      i2c_smbus_xfer(client.adapter, client.addr, client.flags, static_cast<char>(asked.direction),
                     asked.command, static_cast<int>(asked.protocol), &data);
  const bool answers = asked.direction || asked.protocol == I2C_SMBUS_PROC_CALL ||
                       asked.protocol == I2C_SMBUS_BLOCK_PROC_CALL;
  return error || !answers ? error : give_to_user(asked.data, &data, size);
}

int set_flag(i2c_client& client, u16 flag, bool on) {
  client.flags = on ? client.flags | flag : client.flags & ~flag;
  return 0;
}

template <class Word>
long control(file* opened, unsigned command, unsigned long argument) {
  i2c_client& client = client_of(opened);
  switch (command) {
    case kSetTarget:
    case kForceTarget:
      if (argument > (client.flags & I2C_CLIENT_TEN ? 0x3ff : 0x7f)) return -EINVAL;
      if (const i2c_client* owner = find_client(*client.adapter, argument);
          command == kSetTarget && owner && owner->dev.driver)
        return -EBUSY;
      client.addr = argument;
      return 0;
    case kSetRetries:
      if (argument > INT_MAX) return -EINVAL;
      client.adapter->retries = static_cast<int>(argument);
      return 0;
    case kSetTimeout:
      if (argument > INT_MAX / kTimeoutUnitMs) return -EINVAL;
      client.adapter->timeout = static_cast<int>(msecs_to_jiffies(argument * kTimeoutUnitMs));
      return 0;
    case kUseTenBits: return set_flag(client, I2C_CLIENT_TEN, argument);
    case kUseChecksums: return set_flag(client, I2C_CLIENT_PEC, argument);
    case kGetFunctions: return give_to_user(argument, Word{i2c_get_functionality(client.adapter)});
    case kTransfer: return transfer_listed<Word>(client.adapter, argument);
    case kSmbus: return smbus<Word>(client, argument);
    default: return -ENOTTY;
  }
}

const file_operations kNodeOps{
    .read = [](file* opened, char* to, size_t size,
               loff_t*) { return move_bytes(opened, to, size, I2C_M_RD); },
    .write = [](file* opened, const char* from, size_t size,
                loff_t*) { return move_bytes(opened, from, size, 0); },
    .unlocked_ioctl = control<u64>,
    .compat_ioctl = control<u32>,
    .open = open_node,
    .release = release_node};

const ClassFile<i2c_adapter> kFiles[] = {
    {"name", [](i2c_adapter& adapter) -> Shown { return adapter.name; }}};

}  // namespace

void init_i2c_nodes() {
  class_register(&kNodeClass);
  register_chrdev(kI2cMajor, "i2c", &kNodeOps);
}

int add_node(i2c_adapter& adapter) {
  device* dev = device_create(&kNodeClass, &adapter.dev, MKDEV(kI2cMajor, adapter.nr), nullptr,
                              "i2c-%d", adapter.nr);
  if (!IS_ERR(dev)) add_files(dev->kobj, adapter, kFiles);
  return PTR_ERR_OR_ZERO(dev);
}

void remove_node(const i2c_adapter& adapter) {
  device_destroy(&kNodeClass, MKDEV(kI2cMajor, adapter.nr));
}

}  // namespace drydock
