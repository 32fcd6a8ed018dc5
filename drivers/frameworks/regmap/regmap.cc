// Which registers can be accessed, the cache, and the calls that drivers make.
#include <algorithm>

#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/regmap/map.h"
#include "kernel/core/entries.h"

namespace drydock {

struct regmap_field {
  regmap* map;
  reg_field place;

  unsigned mask() const { return GENMASK(place.msb, place.lsb); }
  bool has(unsigned id) const { return !id || id < place.id_size; }
  unsigned reg(unsigned id) const { return place.reg + id * place.id_offset; }
};

namespace {

LIST_HEAD(maps);

bool passes(const regmap& map, unsigned reg, bool (*test)(device*, unsigned),
            const regmap_access_table* table, bool otherwise) {
  if (test) return test(map.dev, reg);
  if (!table) return otherwise;
  return !regmap_reg_in_ranges(reg, table->no_ranges, table->n_no_ranges) &&
         (!table->n_yes_ranges ||
          regmap_reg_in_ranges(reg, table->yes_ranges, table->n_yes_ranges));
}

bool is_in_range(const regmap_config& config, unsigned reg) {
  return reg <= config.max_register || !(config.max_register || config.max_register_is_0);
}

regmap_endian choose_order(const device* dev, regmap_endian asked, regmap_endian usual) {
  if (!asked && of_device_is_big_endian(dev_of_node(dev))) return REGMAP_ENDIAN_BIG;
  if (!asked && of_property_present(dev_of_node(dev), "little-endian")) return REGMAP_ENDIAN_LITTLE;
  return asked ? asked : usual ? usual : REGMAP_ENDIAN_BIG;
}

void fill_in_defaults(regmap& map) {
  regmap_config& config = map.config;
  if (config.read || config.write || config.reg_read || config.reg_write) {
    map.bus = {.write = config.write,
               .read = config.read,
               .reg_write = config.reg_write,
               .reg_read = config.reg_read,
               .reg_update_bits = config.reg_update_bits,
               .free_context = map.bus.free_context,
               .max_raw_read = config.max_raw_read,
               .max_raw_write = config.max_raw_write};
  }
  config.fast_io |= map.bus.fast_io;
  config.reg_stride = std::max(config.reg_stride, 1);
  config.reg_format_endian =
      choose_order(nullptr, config.reg_format_endian, map.bus.reg_format_endian_default);
  config.val_format_endian =
      choose_order(map.dev, config.val_format_endian, map.bus.val_format_endian_default);
  if (!config.read_flag_mask && !config.write_flag_mask && !config.zero_flag_mask)
    config.read_flag_mask = map.bus.read_flag_mask;
}

int load_defaults(regmap& map) {
  const regmap_config& config = map.config;
  if (!config.cache_type) return 0;
  for (const reg_default& each : std::span(config.reg_defaults, config.num_reg_defaults))
    map.defaults[each.reg] = each.def;
  for (size_t i = 0; !config.reg_defaults && i < config.num_reg_defaults_raw; ++i) {
    const unsigned reg = map.nth(0, i);
    if (!map.can_read(reg) || !map.is_cached(reg)) continue;
    if (const auto* raw = static_cast<const u8*>(config.reg_defaults_raw)) {
      map.defaults[reg] = map.decode({raw + i * map.value_size(), map.value_size()});
    } else if (const int error = map.read_hardware(reg, map.defaults[reg])) {
      return error;
    }
  }
  map.cache = map.defaults;
  return 0;
}

int read_run(regmap& map, unsigned reg, std::span<u8> bytes) {
  const size_t width = map.value_size();
  if (!map.is_aligned(reg) || bytes.empty() || bytes.size() % width) return -EINVAL;
  const regmap::Lock lock(map);
  for (size_t count = 0; !bytes.empty();
       reg = map.nth(reg, count), bytes = bytes.subspan(count * width)) {
    count = map.run_length(reg, bytes.size() / width, false);
    for (size_t i = 0; i < count; ++i) {
      if (map.cache_only || map.is_cached(map.nth(reg, i))) count = 1;
    }
    unsigned value = 0;
    if (const int error =
            count == 1 ? map.read(reg, value) : map.read_bytes(reg, bytes.first(count * width)))
      return error;
    if (count == 1) map.encode(value, bytes);
  }
  return 0;
}

int write_run(regmap& map, unsigned reg, std::span<const u8> bytes) {
  const size_t width = map.value_size();
  if (!map.is_aligned(reg) || bytes.empty() || bytes.size() % width) return -EINVAL;
  const regmap::Lock lock(map);
  for (size_t i = 0; i < bytes.size() / width; ++i) {
    if (!map.can_write(map.nth(reg, i))) return -EINVAL;
  }
  for (size_t count = 0; !bytes.empty();
       reg = map.nth(reg, count), bytes = bytes.subspan(count * width)) {
    count = map.cache_only ? 1 : map.run_length(reg, bytes.size() / width, true);
    if (const int error = count == 1 ? map.write(reg, map.decode(bytes))
                                     : map.write_bytes(reg, bytes.first(count * width)))
      return error;
    for (size_t i = 0; i < count; ++i) {
      if (map.is_cached(map.nth(reg, i)))
        map.cache[map.nth(reg, i)] = map.decode(bytes.subspan(i * width));
    }
  }
  return 0;
}

// Between the device's byte order and the CPU's.
void swap_values(const regmap& map, std::span<u8> bytes) {
  if (map.config.val_format_endian != REGMAP_ENDIAN_BIG) return;
  for (; !bytes.empty(); bytes = bytes.subspan(map.value_size()))
    std::ranges::reverse(bytes.first(map.value_size()));
}

template <class Byte>
int use_fifo(regmap& map, unsigned reg, std::span<Byte> bytes,
             int (regmap::*move)(unsigned, std::span<Byte>)) {
  constexpr bool kWrites = std::is_const_v<Byte>;
  const regmap_config& config = map.config;
  if (!map.is_aligned(reg) || bytes.empty() || bytes.size() % map.value_size() ||
      map.is_cached(reg) ||
      !passes(map, reg, kWrites ? config.writeable_noinc_reg : config.readable_noinc_reg,
              kWrites ? config.wr_noinc_table : config.rd_noinc_table, true))
    return -EINVAL;
  const regmap::Lock lock(map);
  for (size_t size = 0; !bytes.empty(); bytes = bytes.subspan(size)) {
    size = map.run_length(reg, bytes.size() / map.value_size(), kWrites) * map.value_size();
    if (const int error = (map.*move)(reg, bytes.first(size))) return error;
  }
  return 0;
}

int write_sequence(regmap& map, std::span<const reg_sequence> writes, bool bypasses) {
  const bool was_bypassed = std::exchange(map.bypassed, map.bypassed || bypasses);
  int error = 0;
  for (const reg_sequence& each : writes) {
    if ((error = map.is_aligned(each.reg) ? map.write(each.reg, each.def) : -EINVAL)) break;
    if (each.delay_us) (map.config.fast_io ? udelay : fsleep)(each.delay_us);
  }
  map.bypassed = was_bypassed;
  return error;
}

int sync(regmap& map, unsigned first, unsigned last) {
  // Selecting a page changes the cache.
  for (const auto& [reg, value] : std::map(map.cache)) {
    const auto usual = map.defaults.find(reg);
    if (reg < first || reg > last || !map.can_write(reg) ||
        (map.was_reset && usual != map.defaults.end() && usual->second == value))
      continue;
    if (const int error = map.write_hardware(reg, value)) return error;
    map.cache[reg] = value;
  }
  return 0;
}

}  // namespace

regmap::Lock::Lock(regmap& map) : map_(map) {
  if (map.config.disable_locking) return;
  if (map.config.lock) {
    map.config.lock(map.config.lock_arg);
  } else if (map.config.fast_io) {
    local_irq_save(flags_);
  } else {
    mutex_lock(&map.sleeping_lock);
  }
}

regmap::Lock::~Lock() {
  if (map_.config.disable_locking) return;
  if (map_.config.lock) {
    map_.config.unlock(map_.config.lock_arg);
  } else if (map_.config.fast_io) {
    local_irq_restore(flags_);
  } else {
    mutex_unlock(&map_.sleeping_lock);
  }
}

bool regmap::can_read(unsigned reg) const {
  return is_in_range(config, reg) && !(config.val_bits % 8 && bus.write) &&
         passes(*this, reg, config.readable_reg, config.rd_table, true);
}

bool regmap::can_write(unsigned reg) const {
  return is_in_range(config, reg) &&
         passes(*this, reg, config.writeable_reg, config.wr_table, true);
}

bool regmap::is_cached(unsigned reg) const {
  return config.cache_type && !bypassed &&
         !(can_read(reg) && passes(*this, reg, config.volatile_reg, config.volatile_table, false));
}

int regmap::read(unsigned reg, unsigned& value) {
  if (const auto found = cache.find(reg); found != cache.end() && is_cached(reg)) {
    value = found->second;
    return 0;
  }
  if (const int error = cache_only ? -EBUSY : can_read(reg) ? read_hardware(reg, value) : -EIO)
    return error;
  if (is_cached(reg)) cache[reg] = value;
  return 0;
}

int regmap::write(unsigned reg, unsigned value) {
  if (!can_write(reg)) return -EIO;
  if (is_cached(reg)) cache[reg] = value;
  if (!cache_only || bypassed) return write_hardware(reg, value);
  dirty = true;
  return 0;
}

int regmap::update(unsigned reg, unsigned mask, unsigned value, bool* changed, bool force) {
  if (changed) *changed = false;
  int error = 0;
  if (bus.reg_update_bits && !is_cached(reg)) {
    error = locate(reg);
    if (!error) error = bus.reg_update_bits(context, reg, mask, value);
  } else {
    unsigned before = 0;
    if ((error = read(reg, before)) || (!force && !((before ^ value) & mask))) return error;
    error = write(reg, (before & ~mask) | (value & mask));
  }
  if (changed) *changed = !error;
  return error;
}

regmap* regmap_init(device* dev, const regmap_bus* bus, void* context,
                    const regmap_config* config) {
  if (!config || config->val_bits < 1 || config->val_bits > 32 || config->reg_bits > 32)
    return error_pointer(-EINVAL);
  void* memory = allocate<regmap>();
  if (!memory) return error_pointer(-ENOMEM);
  auto* map = new (memory) regmap{dev, *config, bus ? *bus : regmap_bus{}, context};
  mutex_init(&map->sleeping_lock);
  list_add(&map->node, &maps);
  fill_in_defaults(*map);
  const int error = load_defaults(*map);
  if (!error) return map;
  map->bus.free_context = nullptr;
  regmap_exit(map);
  return error_pointer(error);
}

regmap* __devm_regmap(regmap* map) {
  return IS_ERR(map) ? map : manage_pointer<regmap_exit>(map->dev, map);
}

void regmap_exit(regmap* map) {
  if (map->bus.free_context) map->bus.free_context(map->context);
  list_del(&map->node);
  map->~regmap();
  kfree(map);
}

regmap* dev_get_regmap(device* dev, const char* name) {
  for (regmap& map : entries<&regmap::node>(maps)) {
    if (map.dev == dev && (!name || (map.config.name && std::strcmp(map.config.name, name) == 0)))
      return &map;
  }
  return nullptr;
}

device* regmap_get_device(regmap* map) { return map->dev; }
int regmap_get_val_bytes(regmap* map) { return static_cast<int>(map->value_size()); }
int regmap_get_reg_stride(regmap* map) { return map->config.reg_stride; }
int regmap_get_max_register(regmap* map) {
  return is_in_range(map->config, UINT_MAX) ? -EINVAL : static_cast<int>(map->config.max_register);
}

bool regmap_reg_in_ranges(unsigned reg, const regmap_range* ranges, unsigned count) {
  return std::any_of(ranges, ranges + count, [reg](const regmap_range& range) {
    return reg >= range.range_min && reg <= range.range_max;
  });
}

int regmap_read(regmap* map, unsigned reg, unsigned* value) {
  const regmap::Lock lock(*map);
  return map->is_aligned(reg) ? map->read(reg, *value) : -EINVAL;
}

int regmap_read_bypassed(regmap* map, unsigned reg, unsigned* value) {
  const regmap::Lock lock(*map);
  return !map->is_aligned(reg) ? -EINVAL
         : map->can_read(reg)  ? map->read_hardware(reg, *value)
                               : -EIO;
}

int regmap_write(regmap* map, unsigned reg, unsigned value) {
  const regmap::Lock lock(*map);
  return map->is_aligned(reg) ? map->write(reg, value) : -EINVAL;
}

int regmap_update_bits_base(regmap* map, unsigned reg, unsigned mask, unsigned value, bool* changed,
                            bool /*async*/, bool force) {
  const regmap::Lock lock(*map);
  return map->is_aligned(reg) ? map->update(reg, mask, value, changed, force) : -EINVAL;
}

int regmap_test_bits(regmap* map, unsigned reg, unsigned bits) {
  unsigned value = 0;
  const int error = regmap_read(map, reg, &value);
  return error ? error : (value & bits) == bits;
}

int regmap_raw_read(regmap* map, unsigned reg, void* bytes, size_t size) {
  return read_run(*map, reg, {static_cast<u8*>(bytes), size});
}

int regmap_raw_write(regmap* map, unsigned reg, const void* bytes, size_t size) {
  return write_run(*map, reg, {static_cast<const u8*>(bytes), size});
}

int regmap_bulk_read(regmap* map, unsigned reg, void* values, size_t count) {
  std::vector<u8> bytes(count * map->value_size());
  if (const int error = read_run(*map, reg, bytes)) return error;
  swap_values(*map, bytes);
  linux_memcpy(values, bytes.data(), bytes.size());
  return 0;
}

int regmap_bulk_write(regmap* map, unsigned reg, const void* values, size_t count) {
  std::vector<u8> bytes(count * map->value_size());
  if (count) linux_memcpy(bytes.data(), values, bytes.size());
  swap_values(*map, bytes);
  return write_run(*map, reg, bytes);
}

int regmap_noinc_read(regmap* map, unsigned reg, void* bytes, size_t size) {
  return use_fifo(*map, reg, std::span(static_cast<u8*>(bytes), size), &regmap::read_bytes);
}

int regmap_noinc_write(regmap* map, unsigned reg, const void* bytes, size_t size) {
  return use_fifo(*map, reg, std::span(static_cast<const u8*>(bytes), size), &regmap::write_bytes);
}

int regmap_multi_reg_read(regmap* map, const unsigned* regs, void* values, size_t count) {
  const regmap::Lock lock(*map);
  for (size_t i = 0; i < count; ++i) {
    unsigned value = 0;
    if (const int error = map->is_aligned(regs[i]) ? map->read(regs[i], value) : -EINVAL)
      return error;
    linux_memcpy(static_cast<u8*>(values) + i * map->value_size(), &value, map->value_size());
  }
  return count ? 0 : -EINVAL;
}

int regmap_multi_reg_write(regmap* map, const reg_sequence* writes, int count) {
  const regmap::Lock lock(*map);
  return write_sequence(*map, std::span(writes, count), false);
}

int regmap_multi_reg_write_bypassed(regmap* map, const reg_sequence* writes, int count) {
  const regmap::Lock lock(*map);
  return write_sequence(*map, std::span(writes, count), true);
}

int regmap_register_patch(regmap* map, const reg_sequence* writes, int count) {
  map->patch.insert(map->patch.end(), writes, writes + count);
  return regmap_multi_reg_write_bypassed(map, writes, count);
}

void regcache_cache_only(regmap* map, bool on) { map->cache_only = on; }
void regcache_cache_bypass(regmap* map, bool on) { map->bypassed = on; }
void regcache_mark_dirty(regmap* map) { map->dirty = map->was_reset = true; }
bool regcache_reg_cached(regmap* map, unsigned reg) { return map->cache.contains(reg); }

int regcache_sync(regmap* map) {
  if (WARN(!map->config.cache_type, "syncs a map that has no cache")) return -EINVAL;
  const regmap::Lock lock(*map);
  int error = map->dirty ? write_sequence(*map, map->patch, true) : 0;
  if (map->dirty && !error) error = sync(*map, 0, UINT_MAX);
  if (!error) map->dirty = map->was_reset = false;
  return error;
}

int regcache_sync_region(regmap* map, unsigned first, unsigned last) {
  const regmap::Lock lock(*map);
  return map->dirty ? sync(*map, first, last) : 0;
}

int regcache_drop_region(regmap* map, unsigned first, unsigned last) {
  if (!map->config.cache_type || first > last) return -EINVAL;
  const regmap::Lock lock(*map);
  map->cache.erase(map->cache.lower_bound(first), map->cache.upper_bound(last));
  return 0;
}

regmap_field* regmap_field_alloc(regmap* map, reg_field place) {
  auto* field = allocate<regmap_field>();
  if (!field) return error_pointer(-ENOMEM);
  *field = {map, place};
  return field;
}

regmap_field* devm_regmap_field_alloc(device* dev, regmap* map, reg_field place) {
  return manage_pointer<regmap_field_free>(dev, regmap_field_alloc(map, place));
}

int devm_regmap_field_bulk_alloc(device* dev, regmap* map, regmap_field** fields,
                                 const reg_field* places, int count) {
  for (int i = 0; i < count; ++i) {
    if (IS_ERR(fields[i] = devm_regmap_field_alloc(dev, map, places[i]))) return -ENOMEM;
  }
  return 0;
}

void regmap_field_free(regmap_field* field) { kfree(field); }

int regmap_fields_read(regmap_field* field, unsigned id, unsigned* value) {
  unsigned whole = 0;
  const int error = field->has(id) ? regmap_read(field->map, field->reg(id), &whole) : -EINVAL;
  if (!error) *value = (whole & field->mask()) >> field->place.lsb;
  return error;
}

int regmap_fields_update_bits_base(regmap_field* field, unsigned id, unsigned mask, unsigned value,
                                   bool* changed, bool async, bool force) {
  if (!field->has(id)) return -EINVAL;
  return regmap_update_bits_base(field->map, field->reg(id),
                                 mask << field->place.lsb & field->mask(),
                                 value << field->place.lsb, changed, async, force);
}

}  // namespace drydock
