// Operations for a GPIO chip that is a few registers: what Linux's gpio-mmio library gives.
#include "kernel/core/cpu.h"
#include "kernel/module/loader.h"
#include "linux/gpio/driver.h"

namespace drydock {
namespace {

unsigned long bit_of(const gpio_chip* gc, unsigned line) {
  return BIT(gc->be_bits ? gc->bgpio_bits - 1 - line : line);
}

int get(gpio_chip* gc, unsigned line) {
  const unsigned long bit = bit_of(gc, line);
  const bool from_latch = gc->bgpio_flags & BGPIOF_READ_OUTPUT_REG_SET &&
                          !(gc->bgpio_flags & BGPIOF_UNREADABLE_REG_SET) && gc->bgpio_dir & bit;
  return (gc->read_reg(from_latch ? gc->reg_set : gc->reg_dat) & bit) != 0;
}

void set(gpio_chip* gc, unsigned line, int level) {
  const unsigned long bit = bit_of(gc, line);
  if (gc->bgpio_flags & BGPIOF_NO_OUTPUT && !gc->reg_set) return;
  if (gc->reg_clr) return gc->write_reg(level ? gc->reg_set : gc->reg_clr, bit);
  const IrqsOff irqs_off;
  gc->bgpio_data = level ? gc->bgpio_data | bit : gc->bgpio_data & ~bit;
  gc->write_reg(gc->reg_set ? gc->reg_set : gc->reg_dat, gc->bgpio_data);
}

void set_direction(gpio_chip* gc, unsigned line, bool output) {
  const IrqsOff irqs_off;
  gc->bgpio_dir = output ? gc->bgpio_dir | bit_of(gc, line) : gc->bgpio_dir & ~bit_of(gc, line);
  if (gc->reg_dir_in) gc->write_reg(gc->reg_dir_in, ~gc->bgpio_dir);
  if (gc->reg_dir_out) gc->write_reg(gc->reg_dir_out, gc->bgpio_dir);
}

int make_input(gpio_chip* gc, unsigned line) {
  set_direction(gc, line, false);
  return 0;
}

int make_output(gpio_chip* gc, unsigned line, int level) {
  const bool has_direction = gc->reg_dir_out || gc->reg_dir_in;
  if (!has_direction && gc->bgpio_flags & BGPIOF_NO_OUTPUT) return -EINVAL;
  const bool level_first = !(gc->bgpio_flags & BGPIOF_NO_SET_ON_INPUT);
  if (level_first) gc->set(gc, line, level);
  if (has_direction) set_direction(gc, line, true);
  if (!level_first) gc->set(gc, line, level);
  return 0;
}

unsigned long read_outputs(gpio_chip* gc) {
  return gc->bgpio_dir_unreadable ? gc->bgpio_dir
         : gc->reg_dir_out        ? gc->read_reg(gc->reg_dir_out)
                                  : ~gc->read_reg(gc->reg_dir_in);
}

int get_direction(gpio_chip* gc, unsigned line) { return !(read_outputs(gc) & bit_of(gc, line)); }

template <class T, T (*kRead)(const volatile void*), void (*kWrite)(T, volatile void*), bool kSwaps>
void use_accessors(gpio_chip& gc) {
  static constexpr auto kOrder = [](unsigned long value) -> T {
    return kSwaps ? swab32(value) >> (32 - 8 * sizeof(T)) : value;
  };
  gc.read_reg = [](void* reg) -> unsigned long { return kOrder(kRead(reg)); };
  gc.write_reg = [](void* reg, unsigned long value) { kWrite(kOrder(value), reg); };
}

bool choose_accessors(gpio_chip& gc, unsigned long size, bool swaps) {
  if (size == 1) use_accessors<u8, readb, writeb, false>(gc);
  if (size == 2)
    (swaps ? use_accessors<u16, readw, writew, true>
           : use_accessors<u16, readw, writew, false>)(gc);
  if (size == 4)
    (swaps ? use_accessors<u32, readl, writel, true>
           : use_accessors<u32, readl, writel, false>)(gc);
  return size == 1 || size == 2 || size == 4;
}

}  // namespace

int bgpio_init(gpio_chip* gc, device* dev, unsigned long size, void* dat, void* set_reg, void* clr,
               void* dir_out, void* dir_in, unsigned long flags) {
  if (auto* loaded = override_of(bgpio_init, __func__))
    return loaded(gc, dev, size, dat, set_reg, clr, dir_out, dir_in, flags);
  if (!dat || !choose_accessors(*gc, size, flags & BGPIOF_BIG_ENDIAN_BYTE_ORDER)) return -EINVAL;
  spin_lock_init(&gc->bgpio_lock);
  gc->parent = dev;
  gc->label = dev_name(dev);
  gc->base = -1;
  gc->bgpio_bits = static_cast<int>(8 * size);
  if (gpiochip_get_ngpios(gc, dev)) gc->ngpio = gc->bgpio_bits;
  gc->bgpio_flags = flags;
  gc->be_bits = flags & BGPIOF_BIG_ENDIAN;
  gc->bgpio_dir_unreadable = flags & BGPIOF_UNREADABLE_REG_DIR;
  gc->reg_dat = dat;
  gc->reg_set = set_reg;
  gc->reg_clr = set_reg ? clr : nullptr;
  gc->reg_dir_out = dir_out;
  gc->reg_dir_in = dir_in;
  gc->get = get;
  gc->set = set;
  gc->direction_input = make_input;
  gc->direction_output = make_output;

  const bool has_latch = set_reg && !clr && !(flags & BGPIOF_UNREADABLE_REG_SET);
  gc->bgpio_data = gc->read_reg(has_latch ? set_reg : dat);
  if (!dir_out && !dir_in) return 0;
  gc->get_direction = get_direction;
  gc->bgpio_dir = read_outputs(gc);
  if (dir_out && dir_in && !gc->bgpio_dir_unreadable) gc->write_reg(dir_in, ~gc->bgpio_dir);
  return 0;
}

}  // namespace drydock
