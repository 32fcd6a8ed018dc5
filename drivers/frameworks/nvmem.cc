#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/frameworks.h"
#include "linux/nvmem-provider.h"

namespace drydock {

struct nvmem_device {
  device dev;
  nvmem_config config;
  gpio_desc* write_protect;
  bin_attribute file;
  bin_attribute compatible_file;
};

struct nvmem_cell {
  nvmem_device* nvmem;
  u32 offset;
  u32 first_bit;
  u32 bits;

  size_t size() const { return DIV_ROUND_UP(bits, 8); }
  size_t span() const { return DIV_ROUND_UP(first_bit + bits, 8); }
};

namespace {

const bus_type kNvmemBus{.name = "nvmem"};
int next_automatic_id;

const ClassFile<nvmem_device> kFiles[] = {{"type", [](nvmem_device& nvmem) -> Shown {
                                             static constexpr const char* kNames[] = {
                                                 "Unknown", "EEPROM", "OTP", "Battery backed",
                                                 "FRAM"};
                                             return kNames[nvmem.config.type];
                                           }}};

int check_access(const nvmem_device& nvmem, unsigned offset, size_t size) {
  if (!device_is_registered(&nvmem.dev)) return -ENODEV;
  return offset % nvmem.config.stride || offset + size > static_cast<size_t>(nvmem.config.size)
             ? -EINVAL
             : 0;
}

template <int (*kMove)(nvmem_device*, unsigned, size_t, void*)>
ssize_t move_for_file(file* /*opened*/, kobject* /*kobj*/, bin_attribute* attr, char* bytes,
                      loff_t offset, size_t size) {
  auto* nvmem = static_cast<nvmem_device*>(attr->private_);
  size -= size % nvmem->config.word_size;
  return size ? kMove(nvmem, offset, size, bytes) : -EINVAL;
}

int add(nvmem_device& nvmem) {
  nvmem_config& config = nvmem.config;
  if (!config.ignore_wp) nvmem.write_protect = gpiod_get_optional(config.dev, "wp", GPIOD_OUT_HIGH);
  if (IS_ERR(nvmem.write_protect))
    return PTR_ERR_OR_ZERO(std::exchange(nvmem.write_protect, nullptr));
  const bool automatic = !config.name || config.id == NVMEM_DEVID_AUTO;
  const std::string number = config.id == NVMEM_DEVID_NONE
                                 ? ""
                                 : std::to_string(automatic ? next_automatic_id++ : config.id);
  if (const int error =
          dev_set_name(&nvmem.dev, "%s%s", config.name ? config.name : "nvmem", number.c_str()))
    return error;
  if (const int error = device_add(&nvmem.dev)) return error;
  const umode_t mode = (config.root_only ? 0400 : 0444) | (config.read_only ? 0 : 0200);
  nvmem.file = {{"nvmem", mode},
                static_cast<size_t>(config.size),
                &nvmem,
                move_for_file<nvmem_device_read>,
                move_for_file<nvmem_device_write>};
  nvmem.compatible_file = nvmem.file;
  nvmem.compatible_file.attr.name = config.type == NVMEM_TYPE_FRAM ? "fram" : "eeprom";
  device_create_bin_file(&nvmem.dev, &nvmem.file);
  if (config.compat) device_create_bin_file(config.base_dev, &nvmem.compatible_file);
  add_files(nvmem.dev.kobj, nvmem, kFiles);
  return 0;
}

void copy_bits(u8* to, size_t to_bit, const u8* from, size_t from_bit, size_t count) {
  for (; count--; ++to_bit, ++from_bit) {
    const u8 bit = 1 << to_bit % 8;
    to[to_bit / 8] =
        from[from_bit / 8] >> from_bit % 8 & 1 ? to[to_bit / 8] | bit : to[to_bit / 8] & ~bit;
  }
}

// The whole bytes that a cell lies in, and after them room for it alone. To kfree(), or ERR_PTR().
u8* read_around(const nvmem_cell& cell) {
  u8* bytes = allocate<u8>(cell.span() + cell.size());
  const int result =
      bytes ? nvmem_device_read(cell.nvmem, cell.offset, cell.span(), bytes) : -ENOMEM;
  if (result >= 0) return bytes;
  kfree(bytes);
  return error_pointer(result);
}

}  // namespace

void init_nvmem() { bus_register(&kNvmemBus); }

nvmem_device* nvmem_register(const nvmem_config* config) {
  if (!config->dev || (!config->reg_read && !config->reg_write) ||
      (config->compat && !config->base_dev))
    return error_pointer(-EINVAL);
  auto* nvmem = allocate<nvmem_device>();
  if (!nvmem) return error_pointer(-ENOMEM);
  nvmem->config = *config;
  nvmem->config.stride = std::max(config->stride, 1);
  nvmem->config.word_size = std::max(config->word_size, 1);
  nvmem->config.read_only |=
      !config->reg_write || device_property_present(config->dev, "read-only");
  if (!config->owner && config->dev->driver) nvmem->config.owner = config->dev->driver->owner;
  device& dev = nvmem->dev;
  device_initialize(&dev);
  dev.parent = config->dev;
  dev.bus = &kNvmemBus;
  dev.of_node = config->of_node ? config->of_node : config->dev->of_node;
  dev.release = [](device* gone) { kfree(container_of(gone, nvmem_device, dev)); };
  const int error = add(*nvmem);
  if (!error) return nvmem;
  gpiod_put(nvmem->write_protect);
  put_device(&dev);
  return error_pointer(error);
}

nvmem_device* devm_nvmem_register(device* dev, const nvmem_config* config) {
  return manage_pointer<nvmem_unregister>(dev, nvmem_register(config));
}

void nvmem_unregister(nvmem_device* nvmem) {
  if (!nvmem) return;
  if (nvmem->config.compat) device_remove_bin_file(nvmem->config.base_dev, &nvmem->compatible_file);
  gpiod_put(nvmem->write_protect);
  device_unregister(&nvmem->dev);
}

int nvmem_device_read(nvmem_device* nvmem, unsigned offset, size_t size, void* bytes) {
  might_sleep();
  int error = nvmem->config.reg_read ? check_access(*nvmem, offset, size) : -EINVAL;
  if (!error) error = nvmem->config.reg_read(nvmem->config.priv, offset, bytes, size);
  return error ? error : static_cast<int>(size);
}

int nvmem_device_write(nvmem_device* nvmem, unsigned offset, size_t size, void* bytes) {
  might_sleep();
  if (const int error = nvmem->config.read_only ? -EPERM : check_access(*nvmem, offset, size))
    return error;
  gpiod_set_value_cansleep(nvmem->write_protect, 0);
  const int error = nvmem->config.reg_write(nvmem->config.priv, offset, bytes, size);
  gpiod_set_value_cansleep(nvmem->write_protect, 1);
  return error ? error : static_cast<int>(size);
}

nvmem_cell* of_nvmem_cell_get(device_node* node, const char* name) {
  device_node* place = of_parse_phandle(
      node, "nvmem-cells", name ? of_property_match_string(node, "nvmem-cell-names", name) : 0);
  of_node_put(place);
  if (!place) return error_pointer(-ENOENT);
  u32 bytes[2] = {};
  if (of_property_read_u32_array(place, "reg", bytes, 2) || bytes[1] > PAGE_SIZE)
    return error_pointer(-EINVAL);
  u32 bits[2] = {0, 8 * bytes[1]};
  of_property_read_u32_array(place, "bits", bits, 2);
  if (u64{bits[0]} + bits[1] > 8 * bytes[1]) return error_pointer(-EINVAL);

  device_node* memory =
      of_node_name_eq(place->parent, "nvmem-layout") ? place->parent->parent : place->parent;
  device* dev = bus_find_device_by_of_node(&kNvmemBus, memory);
  auto* cell = dev ? allocate<nvmem_cell>() : nullptr;
  if (!cell) {
    put_device(dev);
    return error_pointer(dev ? -ENOMEM : -EPROBE_DEFER);
  }
  *cell = {container_of(dev, nvmem_device, dev), bytes[0], bits[0], bits[1]};
  __module_get(cell->nvmem->config.owner);
  return cell;
}

nvmem_cell* devm_nvmem_cell_get(device* dev, const char* name) {
  return manage_pointer<nvmem_cell_put>(dev, nvmem_cell_get(dev, name));
}

void nvmem_cell_put(nvmem_cell* cell) {
  module_put(cell->nvmem->config.owner);
  put_device(&cell->nvmem->dev);
  kfree(cell);
}

void* nvmem_cell_read(nvmem_cell* cell, size_t* size) {
  u8* bytes = read_around(*cell);
  if (IS_ERR(bytes)) return bytes;
  copy_bits(bytes + cell->span(), 0, bytes, cell->first_bit, cell->bits);
  if (size) *size = cell->size();
  return std::memmove(bytes, bytes + cell->span(), cell->size());
}

int nvmem_cell_write(nvmem_cell* cell, void* value, size_t size) {
  u8* bytes = size == cell->size() ? read_around(*cell) : error_pointer(-EINVAL);
  if (IS_ERR(bytes)) return PTR_ERR_OR_ZERO(bytes);
  copy_bits(bytes, cell->first_bit, static_cast<u8*>(value), 0, cell->bits);
  const int result = nvmem_device_write(cell->nvmem, cell->offset, cell->span(), bytes);
  kfree(bytes);
  return result < 0 ? result : static_cast<int>(size);
}

int __nvmem_cell_read_number(device* dev, const char* name, void* value, size_t size, bool exact) {
  nvmem_cell* cell = nvmem_cell_get(dev, name);
  if (IS_ERR(cell)) return PTR_ERR_OR_ZERO(cell);
  const size_t found = cell->size();
  void* bytes = found == size || (!exact && found < size) ? nvmem_cell_read(cell, nullptr)
                                                          : ERR_PTR(exact ? -EINVAL : -ERANGE);
  nvmem_cell_put(cell);
  if (IS_ERR(bytes)) return PTR_ERR_OR_ZERO(bytes);
  std::memcpy(linux_memset(value, 0, size), bytes, found);
  kfree(bytes);
  return 0;
}

}  // namespace drydock
