// Controllers, devices and drivers.
#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/frameworks.h"
#include "drivers/frameworks/spi/spi.h"
#include "linux/spi/spi-mem.h"

namespace drydock {
namespace {

constexpr u32 kWideModes =
    SPI_TX_DUAL | SPI_TX_QUAD | SPI_TX_OCTAL | SPI_RX_DUAL | SPI_RX_QUAD | SPI_RX_OCTAL;

const class_ kControllerClass{.name = "spi_master", .dev_release = [](device* dev) {
                                kfree(container_of(dev, spi_controller, dev));
                              }};

const spi_device_id* match_id(const spi_device_id* id, const spi_device& spi) {
  while (id && id->name[0] && std::strcmp(id->name, spi.modalias) != 0) ++id;
  return id && id->name[0] ? id : nullptr;
}

int match(device* dev, const device_driver* drv) {
  const spi_device& spi = *to_spi_device(dev);
  const spi_device_id* table = to_spi_driver(drv)->id_table;
  return of_match_device(drv->of_match_table, dev) ||
         (table ? match_id(table, spi) != nullptr : std::strcmp(spi.modalias, drv->name) == 0);
}

int probe(device* dev) {
  spi_device& spi = *to_spi_device(dev);
  if (dev->of_node) {
    const int irq = of_irq_get(dev->of_node, 0);
    if (irq == -EPROBE_DEFER) return irq;
    spi.irq = std::max(irq, 0);
  }
  auto* own = to_spi_driver(dev->driver)->probe;
  return own ? own(&spi) : 0;
}

template <auto kSlot>
void call_driver(device* dev) {
  if (auto* own = to_spi_driver(dev->driver)->*kSlot) own(to_spi_device(dev));
}

void release_device(device* dev) {
  spi_device* spi = to_spi_device(dev);
  spi_controller_put(spi->controller);
  kfree(spi);
}

const ClassFile<spi_device> kDeviceFiles[] = {
    {"modalias", [](spi_device& spi) -> Shown { return std::string("spi:") + spi.modalias; }}};

int add(spi_device& spi) {
  spi_controller& host = *spi.controller;
  const u8 number = spi.chip_select[0];
  if (number >= host.num_chipselect) return -EINVAL;
  if (const int error = dev_set_name(&spi.dev, "%s.%u", dev_name(&host.dev), number)) return error;
  if (device* twin = device_find_child_by_name(&host.dev, dev_name(&spi.dev))) {
    put_device(twin);
    return -EBUSY;
  }
  gpio_desc* line = spi.cs_gpiod[0] = host.cs_gpiods ? host.cs_gpiods[number] : nullptr;
  // The device's node says which level selects it, whatever the flags of the line do.
  if (line && spi.dev.of_node && gpiod_is_active_low(line) == !!(spi.mode & SPI_CS_HIGH))
    gpiod_toggle_active_low(line);
  if (const int error = spi_setup(&spi)) return error;
  const int error = device_add(&spi.dev);
  if (!error) add_files(spi.dev.kobj, spi, kDeviceFiles);
  if (error && host.cleanup) host.cleanup(&spi);
  return error;
}

spi_device* create(spi_controller& host, const spi_board_info& info, device_node* node) {
  auto* spi = allocate<spi_device>();
  if (!spi) return nullptr;
  *spi = {.controller = spi_controller_get(&host),
          .mode = info.mode | host.buswidth_override_bits,
          .max_speed_hz = info.max_speed_hz,
          .irq = info.irq,
          .controller_data = info.controller_data,
          .chip_select = {static_cast<u8>(std::min<u16>(info.chip_select, U8_MAX))}};
  sized_strscpy(spi->modalias, info.modalias, sizeof(spi->modalias));
  device_initialize(&spi->dev);
  spi->dev.parent = &host.dev;
  spi->dev.bus = &spi_bus_type;
  spi->dev.release = release_device;
  spi->dev.platform_data = const_cast<void*>(info.platform_data);
  device_set_node(&spi->dev, of_fwnode_handle(node));
  const int error = add(*spi);
  if (!error) return spi;
  dev_err(&host.dev, "cannot add %s at chip select %u: %pe\n", info.modalias, info.chip_select,
          ERR_PTR(error));
  put_device(&spi->dev);
  return nullptr;
}

u32 width_mode(const device_node* node, const char* name, u32 none, u32 dual, u32 quad, u32 octal) {
  u32 wires = 1;
  of_property_read_u32(node, name, &wires);
  return wires == 0 ? none : wires == 2 ? dual : wires == 4 ? quad : wires == 8 ? octal : 0;
}

// A device's name is its `compatible` without the vendor.
void create_from(spi_controller& host, device_node* node) {
  spi_board_info info{};
  u32 number = 0;
  if (of_alias_from_compatible(node, info.modalias, sizeof(info.modalias)) ||
      (!host.target && of_property_read_u32(node, "reg", &number))) {
    dev_err(&host.dev, "%pOF needs a 'compatible' and a 'reg'\n", node);
    return;
  }
  info.chip_select = std::min<u32>(number, U16_MAX);
  of_property_read_u32(node, "spi-max-frequency", &info.max_speed_hz);
  for (const auto& [name, bit] : {std::pair("spi-cpha", SPI_CPHA),
                                  {"spi-cpol", SPI_CPOL},
                                  {"spi-3wire", SPI_3WIRE},
                                  {"spi-lsb-first", SPI_LSB_FIRST},
                                  {"spi-cs-high", SPI_CS_HIGH}}) {
    if (of_property_present(node, name)) info.mode |= bit;
  }
  info.mode |=
      width_mode(node, "spi-tx-bus-width", SPI_NO_TX, SPI_TX_DUAL, SPI_TX_QUAD, SPI_TX_OCTAL) |
      width_mode(node, "spi-rx-bus-width", SPI_NO_RX, SPI_RX_DUAL, SPI_RX_QUAD, SPI_RX_OCTAL);
  create(host, info, node);
}

void put_chip_selects(spi_controller& host) {
  for (unsigned i = 0; host.cs_gpiods && i < host.num_chipselect; ++i) gpiod_put(host.cs_gpiods[i]);
  kfree(std::exchange(host.cs_gpiods, nullptr));
}

int get_chip_selects(spi_controller& host) {
  const int count = host.use_gpio_descriptors && !host.target ? gpiod_count(&host.dev, "cs") : 0;
  if (count <= 0) return 0;
  host.num_chipselect = std::max<int>(count, host.num_chipselect);
  if (!(host.cs_gpiods = allocate<gpio_desc*>(host.num_chipselect * sizeof(gpio_desc*))))
    return -ENOMEM;
  unsigned long native = 0;
  for (int i = 0; i < count; ++i) {
    gpio_desc* line = gpiod_get_index_optional(&host.dev, "cs", i, GPIOD_OUT_LOW);
    if (IS_ERR(line)) return PTR_ERR_OR_ZERO(line);
    if (!(host.cs_gpiods[i] = line) && i < BITS_PER_LONG - 1) native |= BIT(i);
  }
  host.unused_native_cs = static_cast<s8>(ffz(native));
  return 0;
}

}  // namespace

const bus_type spi_bus_type{.name = "spi",
                            .match = match,
                            .probe = probe,
                            .remove = call_driver<&spi_driver::remove>,
                            .shutdown = call_driver<&spi_driver::shutdown>};

void init_spi() {
  bus_register(&spi_bus_type);
  class_register(&kControllerClass);
}

spi_controller* __spi_alloc_controller(device* parent, unsigned size, bool target) {
  const size_t data_start = ALIGN(sizeof(spi_controller), ARCH_KMALLOC_MINALIGN);
  auto* host =
      parent ? allocate<spi_controller>(data_start - sizeof(spi_controller) + size) : nullptr;
  if (!host) return nullptr;
  device_initialize(&host->dev);
  host->dev.class_ = &kControllerClass;
  host->dev.parent = parent;
  spi_controller_set_devdata(host, reinterpret_cast<char*>(host) + data_start);
  host->bus_num = -1;
  host->num_chipselect = 1;
  host->target = target;
  init_queue(*host);
  return host;
}

spi_controller* __devm_spi_alloc_controller(device* parent, unsigned size, bool target) {
  spi_controller* host =
      manage_pointer<spi_controller_put>(parent, __spi_alloc_controller(parent, size, target));
  if (IS_ERR_OR_NULL(host)) return nullptr;
  host->devm_allocated = true;
  return host;
}

int spi_register_controller(spi_controller* host) {
  if (!host->transfer && !host->transfer_one && !host->transfer_one_message &&
      !(host->mem_ops && host->mem_ops->exec_op))
    return -EINVAL;
  if (host->bus_num < 0)
    host->bus_num = static_cast<s16>(of_alias_get_id(host->dev.of_node, "spi"));
  if (host->bus_num < 0)
    host->bus_num = static_cast<s16>(
        free_number(kControllerClass, "spi", std::max(of_alias_get_highest_id("spi") + 1, 0)));
  if (!host->max_dma_len) host->max_dma_len = INT_MAX;
  int error = dev_set_name(&host->dev, "spi%d", host->bus_num);
  if (!error) error = get_chip_selects(*host);
  if (!error) error = host->num_chipselect ? device_add(&host->dev) : -EINVAL;
  if (error) {
    put_chip_selects(*host);
    return error == -EEXIST ? -EBUSY : error;
  }
  note_registered(host, "an SPI controller", host->dev.parent);
  device_node* child = nullptr;
  for_each_available_child_of_node(host->dev.of_node, child) create_from(*host, child);
  return 0;
}

int devm_spi_register_controller(device* dev, spi_controller* host) {
  if (const int error = spi_register_controller(host)) return error;
  // After a failure the caller still has its reference, and puts that itself.
  const bool is_callers = !host->devm_allocated;
  if (is_callers) spi_controller_get(host);
  const int error = manage_registration<spi_unregister_controller>(dev, host, 0);
  if (is_callers && !error) spi_controller_put(host);
  return error;
}

void spi_unregister_controller(spi_controller* host) {
  device_for_each_child(&host->dev, nullptr, [](device* child, void*) {
    if (child->bus == &spi_bus_type) spi_unregister_device(to_spi_device(child));
    return 0;
  });
  spi_controller_suspend(host);
  put_chip_selects(*host);
  device_del(&host->dev);
  notify(event::Released{host});
  if (!host->devm_allocated) spi_controller_put(host);
}

int __spi_register_driver(module* owner, spi_driver* driver) {
  driver->driver.owner = owner;
  driver->driver.bus = &spi_bus_type;
  return driver_register(&driver->driver);
}

spi_device* spi_new_device(spi_controller* host, spi_board_info* info) {
  return create(*host, *info, nullptr);
}

void spi_unregister_device(spi_device* spi) {
  if (!spi) return;
  spi_controller& host = *spi->controller;
  device_del(&spi->dev);
  if (host.selected == spi) host.selected = nullptr;
  if (host.cleanup) host.cleanup(spi);
  put_device(&spi->dev);
}

const spi_device_id* spi_get_device_id(const spi_device* spi) {
  return match_id(to_spi_driver(spi->dev.driver)->id_table, *spi);
}

const void* spi_get_device_match_data(const spi_device* spi) {
  if (const void* data = device_get_match_data(&spi->dev)) return data;
  const spi_device_id* id = spi_get_device_id(spi);
  return id ? reinterpret_cast<const void*>(id->driver_data) : nullptr;
}

int spi_setup(spi_device* spi) {
  spi_controller& host = *spi->controller;
  // Fewer wires will always do, and the core sees to these three itself.
  spi->mode &= host.mode_bits | ~kWideModes;
  const u32 handled = host.mode_bits | SPI_NO_TX | SPI_NO_RX | (spi->cs_gpiod[0] ? SPI_CS_HIGH : 0);
  if (const u32 lacking = spi->mode & ~handled) {
    dev_err(&spi->dev, "its controller does not have the mode bits %#x\n", lacking);
    return -EINVAL;
  }
  if (!spi->bits_per_word) spi->bits_per_word = 8;
  if (!spi_is_bpw_supported(spi, spi->bits_per_word)) return -EINVAL;
  if (host.max_speed_hz && (!spi->max_speed_hz || spi->max_speed_hz > host.max_speed_hz))
    spi->max_speed_hz = host.max_speed_hz;
  if (const int error = host.setup ? host.setup(spi) : 0) return error;
  const ControllerInUse in_use(host);
  if (const int error = in_use.error()                            ? in_use.error()
                        : host.set_cs_timing && !spi->cs_gpiod[0] ? host.set_cs_timing(spi)
                                                                  : 0)
    return error;
  select(*spi, false);
  return 0;
}

bool spi_is_bpw_supported(spi_device* spi, u32 bits) {
  const u32 mask = spi->controller->bits_per_word_mask;
  return !mask || (bits && bits <= 32 && mask & SPI_BPW_MASK(bits));
}

size_t spi_max_message_size(spi_device* spi) {
  return spi->controller->max_message_size ? spi->controller->max_message_size(spi) : SIZE_MAX;
}

size_t spi_max_transfer_size(spi_device* spi) {
  auto* own = spi->controller->max_transfer_size;
  return std::min(own ? own(spi) : SIZE_MAX, spi_max_message_size(spi));
}

}  // namespace drydock
