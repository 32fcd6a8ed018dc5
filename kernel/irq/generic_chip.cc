#include <span>

#include "kernel/model/managed.h"
#include "linux/irq.h"

namespace drydock {
namespace {

irq_chip_generic* chip_of(const irq_data* data) {
  return static_cast<irq_chip_generic*>(data->chip_data);
}

size_t size_with(int types) { return sizeof(irq_chip_generic) + types * sizeof(irq_chip_type); }

irq_chip_generic* initialize(void* memory, const char* name, int types, unsigned irq_base,
                             void* reg_base, irq_flow_handler_t flow) {
  auto* gc = static_cast<irq_chip_generic*>(memory);
  if (!gc) return nullptr;
  spin_lock_init(&gc->lock);
  gc->num_ct = types;
  gc->irq_base = irq_base;
  gc->reg_base = reg_base;
  for (irq_chip_type& type : std::span(gc->chip_types, types)) type.chip.name = name;
  gc->chip_types[0].handler = flow;
  return gc;
}

// Changes the line's bit in the cached mask, and gives the whole of that.
u32 note_in_mask(irq_data* data, bool set) {
  u32& cache = *irq_data_get_chip_type(data)->mask_cache;
  return cache = set ? cache | data->mask : cache & ~data->mask;
}

void write(irq_data* data, unsigned long irq_chip_regs::* offset, u32 value) {
  irq_reg_writel(chip_of(data), value, irq_data_get_chip_type(data)->regs.*offset);
}

struct ManagedSetUp {
  irq_chip_generic* gc;
  u32 lines;
  unsigned clear_status;
  unsigned set_status;
  void release() const { irq_remove_generic_chip(gc, lines, clear_status, set_status); }
};

}  // namespace

irq_chip_generic* irq_alloc_generic_chip(const char* name, int types, unsigned irq_base,
                                         void* reg_base, irq_flow_handler_t flow) {
  return initialize(kzalloc(size_with(types), GFP_KERNEL), name, types, irq_base, reg_base, flow);
}

irq_chip_generic* devm_irq_alloc_generic_chip(device* dev, const char* name, int types,
                                              unsigned irq_base, void* reg_base,
                                              irq_flow_handler_t flow) {
  return initialize(devm_kzalloc(dev, size_with(types), GFP_KERNEL), name, types, irq_base,
                    reg_base, flow);
}

void irq_setup_generic_chip(irq_chip_generic* gc, u32 lines, unsigned flags, unsigned clear_status,
                            unsigned set_status) {
  if (flags & IRQ_GC_BE_IO) {
    gc->reg_readl = [](void* address) -> u32 { return ioread32be(address); };
    gc->reg_writel = [](u32 value, void* address) { iowrite32be(value, address); };
  }
  for (irq_chip_type& type : std::span(gc->chip_types, gc->num_ct)) {
    const bool own = flags & IRQ_GC_MASK_CACHE_PER_TYPE;
    type.mask_cache = own ? &type.mask_cache_priv : &gc->mask_cache;
    if (flags & IRQ_GC_INIT_MASK_CACHE)
      *type.mask_cache = irq_reg_readl(gc, (own ? type : gc->chip_types[0]).regs.mask);
  }
  gc->irq_cnt = fls(lines);
  for (; lines; lines &= lines - 1) {
    const unsigned irq = gc->irq_base + __ffs(lines);
    if (!(flags & IRQ_GC_NO_MASK)) irq_get_irq_data(irq)->mask = BIT(__ffs(lines));
    irq_set_chip_and_handler(irq, &gc->chip_types[0].chip, gc->chip_types[0].handler);
    irq_set_chip_data(irq, gc);
    irq_modify_status(irq, clear_status, set_status);
  }
}

int devm_irq_setup_generic_chip(device* dev, irq_chip_generic* gc, u32 lines, unsigned flags,
                                unsigned clear_status, unsigned set_status) {
  irq_setup_generic_chip(gc, lines, flags, clear_status, set_status);
  return manage(dev, ManagedSetUp{gc, lines, clear_status, set_status});
}

void irq_remove_generic_chip(irq_chip_generic* gc, u32 lines, unsigned clear_status,
                             unsigned set_status) {
  for (; lines; lines &= lines - 1) {
    const unsigned irq = gc->irq_base + __ffs(lines);
    irq_set_chip_and_handler(irq, nullptr, nullptr);
    irq_set_chip_data(irq, nullptr);
    irq_modify_status(irq, clear_status, set_status);
  }
}

int irq_setup_alt_chip(irq_data* data, unsigned trigger) {
  for (irq_chip_type& type : std::span(chip_of(data)->chip_types, chip_of(data)->num_ct)) {
    if (!(type.type & trigger)) continue;
    data->chip = &type.chip;
    irq_set_handler_locked(data, type.handler);
    return 0;
  }
  return -EINVAL;
}

u32 irq_reg_readl(irq_chip_generic* gc, int offset) {
  void* address = static_cast<char*>(gc->reg_base) + offset;
  return gc->reg_readl ? gc->reg_readl(address) : readl(address);
}

void irq_reg_writel(irq_chip_generic* gc, u32 value, int offset) {
  void* address = static_cast<char*>(gc->reg_base) + offset;
  gc->reg_writel ? gc->reg_writel(value, address) : writel(value, address);
}

void irq_gc_noop(irq_data* /*data*/) {}
void irq_gc_ack_set_bit(irq_data* data) { write(data, &irq_chip_regs::ack, data->mask); }
void irq_gc_eoi(irq_data* data) { write(data, &irq_chip_regs::eoi, data->mask); }

void irq_gc_mask_set_bit(irq_data* data) {
  write(data, &irq_chip_regs::mask, note_in_mask(data, true));
}
void irq_gc_mask_clr_bit(irq_data* data) {
  write(data, &irq_chip_regs::mask, note_in_mask(data, false));
}

void irq_gc_mask_disable_reg(irq_data* data) {
  note_in_mask(data, false);
  write(data, &irq_chip_regs::disable, data->mask);
}

void irq_gc_unmask_enable_reg(irq_data* data) {
  note_in_mask(data, true);
  write(data, &irq_chip_regs::enable, data->mask);
}

int irq_gc_set_wake(irq_data* data, unsigned on) {
  irq_chip_generic& gc = *chip_of(data);
  if (!(gc.wake_enabled & data->mask)) return -EINVAL;
  gc.wake_active = on ? gc.wake_active | data->mask : gc.wake_active & ~data->mask;
  return 0;
}

}  // namespace drydock
