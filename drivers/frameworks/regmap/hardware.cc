// From a register's number and value to what goes over its bus, and the buses that are built in.
#include <algorithm>

#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/regmap/map.h"
#include "linux/clk.h"
#include "linux/i2c.h"
#include "linux/spi/spi.h"

namespace drydock {
namespace {

void put_number(u64 number, std::span<u8> bytes, regmap_endian order) {
  for (size_t i = 0; i < bytes.size(); ++i)
    bytes[order == REGMAP_ENDIAN_BIG ? bytes.size() - 1 - i : i] = number >> 8 * i;
}

const regmap_range_cfg* range_of(const regmap_config& config, unsigned reg) {
  for (const regmap_range_cfg& range : std::span(config.ranges, config.num_ranges)) {
    if (reg >= range.range_min && reg <= range.range_max) return &range;
  }
  return nullptr;
}

// The register's number, its padding and room for values, where a controller can reach them by DMA.
class Frame {
 public:
  Frame(const regmap& map, unsigned reg, unsigned long flags, size_t values)
      : head_size_(DIV_ROUND_UP(map.config.reg_bits, 8) + map.config.pad_bits / 8),
        size_(head_size_ + values),
        bytes_(allocate<u8>(size_, GFP_ATOMIC | __GFP_NOFAIL)) {
    if (!bytes_) return;
    const std::span number(bytes_, DIV_ROUND_UP(map.config.reg_bits, 8));
    put_number(u64{reg} << map.config.pad_bits % 8, number, map.config.reg_format_endian);
    for (size_t i = 0; i < number.size(); ++i) number[i] |= flags >> 8 * i;
  }
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  ~Frame() { kfree(bytes_); }

  explicit operator bool() const { return bytes_; }
  std::span<u8> head() const { return {bytes_, head_size_}; }
  std::span<u8> whole() const { return {bytes_, size_}; }
  std::span<u8> values() const { return whole().subspan(head_size_); }

 private:
  size_t head_size_;
  size_t size_;
  u8* bytes_;
};

struct Mmio {
  char* base;
  clk* clock;
  int bits;
  bool swaps;
  bool relaxed;

  unsigned order(unsigned value) const { return swaps ? swab32(value) >> (32 - bits) : value; }

  static int read(void* context, unsigned reg, unsigned* value) {
    const Mmio& self = *static_cast<Mmio*>(context);
    const char* at = self.base + reg;
    if (const int error = self.clock ? clk_enable(self.clock) : 0) return error;
    *value = self.order(self.bits == 8 ? readb(at) : self.bits == 16 ? readw(at) : readl(at));
    if (self.clock) clk_disable(self.clock);
    return 0;
  }

  static int write(void* context, unsigned reg, unsigned value) {
    const Mmio& self = *static_cast<Mmio*>(context);
    char* at = self.base + reg;
    if (const int error = self.clock ? clk_enable(self.clock) : 0) return error;
    if (self.bits == 8) (self.relaxed ? writeb_relaxed : writeb)(value, at);
    if (self.bits == 16) (self.relaxed ? writew_relaxed : writew)(self.order(value), at);
    if (self.bits == 32) (self.relaxed ? writel_relaxed : writel)(self.order(value), at);
    if (self.clock) clk_disable(self.clock);
    return 0;
  }

  static void release(void* context) {
    clk_unprepare(static_cast<Mmio*>(context)->clock);
    clk_put(static_cast<Mmio*>(context)->clock);
    kfree(context);
  }
};

i2c_client* client_of(void* context) { return static_cast<i2c_client*>(context); }

int store(s32 result, unsigned* value) {
  if (result >= 0) *value = result;
  return std::min(result, 0);
}

const regmap_bus kI2c{
    .write =
        [](void* context, const void* bytes, size_t size) {
          const int sent = i2c_master_send(client_of(context), static_cast<const char*>(bytes),
                                           static_cast<int>(size));
          return sent == static_cast<int>(size) ? 0 : sent < 0 ? sent : -EIO;
        },
    .read =
        [](void* context, const void* reg, size_t reg_size, void* values, size_t size) {
          const i2c_client& client = *client_of(context);
          const u16 flags = client.flags & I2C_M_TEN;
          i2c_msg messages[] = {{client.addr, flags, static_cast<u16>(reg_size),
                                 static_cast<u8*>(const_cast<void*>(reg))},
                                {client.addr, static_cast<u16>(flags | I2C_M_RD),
                                 static_cast<u16>(size), static_cast<u8*>(values)}};
          const int done = i2c_transfer(client.adapter, messages, 2);
          return done == 2 ? 0 : done < 0 ? done : -EIO;
        }};

template <auto kRead, auto kWrite>
const regmap_bus kSmbus{
    .reg_write = [](void* context, unsigned reg,
                    unsigned value) { return kWrite(client_of(context), reg, value); },
    .reg_read = [](void* context, unsigned reg,
                   unsigned* value) { return store(kRead(client_of(context), reg), value); }};

const regmap_bus kSpi{
    .write = [](void* context, const void* bytes,
                size_t size) { return spi_write(static_cast<spi_device*>(context), bytes, size); },
    .read =
        [](void* context, const void* reg, size_t reg_size, void* values, size_t size) {
          return spi_write_then_read(static_cast<spi_device*>(context), reg, reg_size, values,
                                     size);
        },
    .read_flag_mask = 0x80};

}  // namespace

unsigned regmap::decode(std::span<const u8> bytes) const {
  unsigned value = 0;
  for (size_t i = 0; i < value_size(); ++i)
    value = value << 8 |
            bytes[config.val_format_endian == REGMAP_ENDIAN_BIG ? i : value_size() - 1 - i];
  return value;
}

void regmap::encode(unsigned value, std::span<u8> bytes) const {
  put_number(value, bytes.first(value_size()), config.val_format_endian);
}

int regmap::locate(unsigned& reg) {
  if (const regmap_range_cfg* range = range_of(config, reg)) {
    const unsigned offset = reg - range->range_min;
    const unsigned page = offset / range->window_len;
    reg = range->window_start + offset % range->window_len;
    // The selector may show in every page, and then needs none selected.
    if (const int error = reg == range->selector_reg
                              ? 0
                              : update(range->selector_reg, range->selector_mask,
                                       page << range->selector_shift, nullptr, false))
      return error;
  }
  reg += config.reg_base;
  reg = config.reg_shift < 0 ? reg << -config.reg_shift : reg >> config.reg_shift;
  return 0;
}

size_t regmap::run_length(unsigned reg, size_t count, bool writes) const {
  if (writes ? config.use_single_write || !bus.write : config.use_single_read || !bus.read)
    return 1;
  if (const size_t most = (writes ? bus.max_raw_write : bus.max_raw_read) / value_size())
    count = std::min(count, most);
  const regmap_range_cfg* range = range_of(config, reg);
  return range ? std::min<size_t>(count,
                                  range->window_len - (reg - range->range_min) % range->window_len)
               : count;
}

int regmap::read_bytes(unsigned reg, std::span<u8> bytes) {
  if (const int error = locate(reg)) return error;
  if (unsigned value = 0; bus.reg_read && !bus.read) {
    const int error = bus.reg_read(context, reg, &value);
    encode(value, bytes);
    return error;
  }
  const Frame frame(*this, reg, config.read_flag_mask, bytes.size());
  if (!bus.read || !frame) return frame ? -EINVAL : -ENOMEM;
  const int error = bus.read(context, frame.head().data(), frame.head().size(),
                             frame.values().data(), bytes.size());
  if (!error) linux_memcpy(bytes.data(), frame.values().data(), bytes.size());
  return error;
}

int regmap::write_bytes(unsigned reg, std::span<const u8> bytes) {
  if (const int error = locate(reg)) return error;
  if (bus.reg_write && !bus.write) return bus.reg_write(context, reg, decode(bytes));
  const Frame frame(*this, reg, config.write_flag_mask, bytes.size());
  if (!bus.write || !frame) return frame ? -EINVAL : -ENOMEM;
  if (config.val_bits % 8) {
    // The number and the value share their bytes, as with 7 bits and 9.
    const std::span packed = frame.whole().first((config.reg_bits + config.val_bits) / 8);
    put_number(u64{reg} << config.val_bits | decode(bytes), packed, REGMAP_ENDIAN_BIG);
    return bus.write(context, packed.data(), packed.size());
  }
  linux_memcpy(frame.values().data(), bytes.data(), bytes.size());
  return bus.write(context, frame.whole().data(), frame.whole().size());
}

int regmap::read_hardware(unsigned reg, unsigned& value) {
  u8 bytes[sizeof(value)]{};
  const int error = read_bytes(reg, std::span(bytes, value_size()));
  if (!error) value = decode(bytes);
  return error;
}

int regmap::write_hardware(unsigned reg, unsigned value) {
  u8 bytes[sizeof(value)]{};
  encode(value, bytes);
  return write_bytes(reg, std::span(bytes, value_size()));
}

regmap* regmap_init_mmio_clk(device* dev, const char* clock_name, void* base,
                             const regmap_config* config) {
  const int bits = config->val_bits;
  if ((bits != 8 && bits != 16 && bits != 32) || config->pad_bits) return error_pointer(-EINVAL);
  clk* clock = clock_name ? clk_get(dev, clock_name) : nullptr;
  if (const int error = IS_ERR(clock) ? PTR_ERR_OR_ZERO(clock) : clk_prepare(clock)) {
    if (!IS_ERR(clock)) clk_put(clock);
    return error_pointer(error);
  }
  const bool swaps = config->val_format_endian ? config->val_format_endian == REGMAP_ENDIAN_BIG
                                               : of_device_is_big_endian(dev_of_node(dev));
  auto* mmio = allocate<Mmio>(0, GFP_KERNEL | __GFP_NOFAIL);
  *mmio = {static_cast<char*>(base), clock, bits, swaps, config->use_relaxed_mmio};
  const regmap_bus bus{.fast_io = true,
                       .reg_write = Mmio::write,
                       .reg_read = Mmio::read,
                       .free_context = Mmio::release,
                       .val_format_endian_default = REGMAP_ENDIAN_LITTLE};
  regmap* map = regmap_init(dev, &bus, mmio, config);
  if (IS_ERR(map)) Mmio::release(mmio);
  return map;
}

regmap* regmap_init_i2c(i2c_client* client, const regmap_config* config) {
  const auto can = [=](u32 function, int bits) {
    return config->reg_bits == 8 && config->val_bits == bits &&
           i2c_check_functionality(client->adapter, function);
  };
  regmap_bus bus = kI2c;
  if (i2c_check_functionality(client->adapter, I2C_FUNC_I2C)) {
    const i2c_adapter_quirks* quirks = client->adapter->quirks;
    bus.max_raw_read = quirks && quirks->max_read_len ? quirks->max_read_len : U16_MAX;
    bus.max_raw_write = (quirks && quirks->max_write_len ? quirks->max_write_len : U16_MAX) -
                        (config->reg_bits + config->pad_bits) / 8;
  } else if (can(I2C_FUNC_SMBUS_BYTE_DATA, 8)) {
    bus = kSmbus<i2c_smbus_read_byte_data, i2c_smbus_write_byte_data>;
  } else if (!can(I2C_FUNC_SMBUS_WORD_DATA, 16)) {
    return error_pointer(-ENOTSUPP);
  } else if (config->val_format_endian == REGMAP_ENDIAN_LITTLE) {
    bus = kSmbus<i2c_smbus_read_word_data, i2c_smbus_write_word_data>;
  } else {
    bus = kSmbus<i2c_smbus_read_word_swapped, i2c_smbus_write_word_swapped>;
  }
  return regmap_init(&client->dev, &bus, client, config);
}

regmap* regmap_init_spi(spi_device* spi, const regmap_config* config) {
  return regmap_init(&spi->dev, &kSpi, spi, config);
}

}  // namespace drydock
