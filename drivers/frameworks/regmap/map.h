// A register map. Its members expect the lock to be held.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "linux/regmap.h"

namespace drydock {

struct regmap {
  class Lock {
   public:
    explicit Lock(regmap& map);
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();

   private:
    regmap& map_;
    unsigned long flags_ = 0;
  };

  device* dev;
  regmap_config config;  // With the defaults filled in.
  regmap_bus bus;
  void* context;
  mutex sleeping_lock;
  list_head node;

  std::map<unsigned, unsigned> cache;
  std::map<unsigned, unsigned> defaults;
  std::vector<reg_sequence> patch;
  bool cache_only = false;
  bool bypassed = false;
  bool dirty = false;
  bool was_reset = false;  // So a register that holds its default needs no sync.

  size_t value_size() const { return DIV_ROUND_UP(config.val_bits, 8); }
  unsigned nth(unsigned first, size_t index) const { return first + index * config.reg_stride; }
  bool is_aligned(unsigned reg) const { return reg % config.reg_stride == 0; }
  bool can_read(unsigned reg) const;
  bool can_write(unsigned reg) const;
  bool is_cached(unsigned reg) const;

  // These go through the cache.
  int read(unsigned reg, unsigned& value);
  int write(unsigned reg, unsigned value);
  int update(unsigned reg, unsigned mask, unsigned value, bool* changed, bool force);

  // These go to the hardware. Bytes are in the device's order.
  int read_hardware(unsigned reg, unsigned& value);
  int write_hardware(unsigned reg, unsigned value);
  int read_bytes(unsigned reg, std::span<u8> bytes);
  int write_bytes(unsigned reg, std::span<const u8> bytes);
  // Selects the register's page if it has one, and turns its number into the bus's.
  int locate(unsigned& reg);
  // How many of `count` registers from `reg` one transfer can take.
  size_t run_length(unsigned reg, size_t count, bool writes) const;

  unsigned decode(std::span<const u8> bytes) const;
  void encode(unsigned value, std::span<u8> bytes) const;
};

}  // namespace drydock
