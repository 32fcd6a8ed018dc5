#include "linux/regmap.h"

#include "kernel/core/cpu.h"
#include "kernel/lib/format.h"
#include "kernel/model/managed.h"
#include "linux/slab.h"

namespace drydock {

struct regmap {
  char* base;
  regmap_config config;
};

namespace {

int check(const regmap& map, unsigned reg) {
  if (map.config.reg_stride && reg % map.config.reg_stride) return -EINVAL;
  return map.config.max_register && reg > map.config.max_register ? -EIO : 0;
}

}  // namespace

regmap* regmap_init_mmio(device* /*dev*/, void* base, const regmap_config* config) {
  if (config->val_bits != 8 && config->val_bits != 16 && config->val_bits != 32)
    return error_pointer(-EINVAL);
  auto* map = static_cast<regmap*>(kmalloc(sizeof(regmap), GFP_KERNEL));
  if (!map) return error_pointer(-ENOMEM);
  *map = {static_cast<char*>(base), *config};
  return map;
}

regmap* devm_regmap_init_mmio(device* dev, void* base, const regmap_config* config) {
  return manage_pointer<regmap_exit>(dev, regmap_init_mmio(dev, base, config));
}

void regmap_exit(regmap* map) { kfree(map); }

int regmap_read(regmap* map, unsigned reg, unsigned* value) {
  if (const int error = check(*map, reg)) return error;
  const char* address = map->base + reg;
  *value = map->config.val_bits == 8    ? readb(address)
           : map->config.val_bits == 16 ? readw(address)
                                        : readl(address);
  return 0;
}

int regmap_write(regmap* map, unsigned reg, unsigned value) {
  if (const int error = check(*map, reg)) return error;
  char* address = map->base + reg;
  map->config.val_bits == 8    ? writeb(value, address)
  : map->config.val_bits == 16 ? writew(value, address)
                               : writel(value, address);
  return 0;
}

int regmap_update_bits(regmap* map, unsigned reg, unsigned mask, unsigned value) {
  const IrqsOff irqs_off;
  unsigned before = 0;
  if (const int error = regmap_read(map, reg, &before)) return error;
  const unsigned changed = (before ^ value) & mask;
  return changed ? regmap_write(map, reg, before ^ changed) : 0;
}

}  // namespace drydock
