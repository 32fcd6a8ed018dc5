// Controllers, and handing out their channels.
#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/frameworks.h"
#include "kernel/core/entries.h"
#include "kernel/sched/scheduler.h"
#include "linux/of_dma.h"

namespace drydock {
namespace {

const class_ kDmaClass{.name = "dma", .dev_release = [](device* dev) {
                         kfree(container_of(dev, dma_chan_dev, device));
                       }};

LIST_HEAD(controllers);
LIST_HEAD(translators);

const ClassFile<dma_chan> kFiles[] = {
    {"in_use", [](dma_chan& chan) -> Shown { return chan.client_count; }}};

auto channels_of(const dma_device& dma) { return entries<&dma_chan::device_node>(dma.channels); }

int publish(dma_chan& chan) {
  chan.chan_id = static_cast<int>(chan.device->chancnt++);
  chan.client_count = 0;
  auto* added = allocate<dma_chan_dev>();
  if (!added) return -ENOMEM;
  added->chan = &chan;
  device& dev = added->device;
  device_initialize(&dev);
  dev.class_ = &kDmaClass;
  dev.parent = chan.device->dev;
  int error = dev_set_name(&dev, "dma%dchan%d", chan.device->dev_id, chan.chan_id);
  if (!error) error = device_add(&dev);
  if (error) put_device(&dev);
  if (!error) add_files(dev.kobj, *(chan.dev = added)->chan, kFiles);
  return error;
}

void withdraw_channels(const dma_device& dma) {
  for (dma_chan& chan : channels_of(dma)) {
    if (chan.dev) device_unregister(&std::exchange(chan.dev, nullptr)->device);
  }
}

void release_controller(kref* count) {
  dma_device* dma = container_of(count, dma_device, ref);
  if (dma->device_release) dma->device_release(dma);
}

int take(dma_chan& chan) {
  might_sleep();
  dma_device& dma = *chan.device;
  if (chan.client_count || should_fail("a request for a DMA channel")) return -EBUSY;
  if (!try_module_get(dma.owner)) return -ENODEV;
  chan.client_count = 1;
  const int result = dma.device_alloc_chan_resources ? dma.device_alloc_chan_resources(&chan) : 0;
  if (result < 0) {
    chan.client_count = 0;
    module_put(dma.owner);
    return result;
  }
  kref_get(&dma.ref);
  return 0;
}

// A controller's translation takes the channel too, but it is its user who must release it.
dma_chan* note_user(dma_chan* chan) {
  if (IS_ERR_OR_NULL(chan)) return chan;
  notify(event::Released{chan});
  notify(event::Acquired{event::Acquired::kSupply, chan, "a DMA channel"});
  return chan;
}

dma_chan* take_from(dma_device& dma, const dma_cap_mask_t* mask, dma_filter_fn filter,
                    void* param) {
  if (mask && mask->bits[0] & ~dma.cap_mask.bits[0]) return nullptr;
  for (dma_chan& chan : channels_of(dma)) {
    if (!chan.client_count && (!filter || filter(&chan, param)))
      return take(chan) ? nullptr : note_user(&chan);
  }
  return nullptr;
}

dma_chan* take_by_map(const device& dev, const char* name) {
  for (dma_device& dma : entries<&dma_device::global_node>(controllers)) {
    for (const dma_slave_map& entry : std::span(dma.filter.map, dma.filter.mapcnt)) {
      if (std::strcmp(entry.devname, dev_name(&dev)) != 0 || std::strcmp(entry.slave, name) != 0)
        continue;
      if (dma_chan* chan = take_from(dma, nullptr, dma.filter.fn, entry.param)) return chan;
    }
  }
  return error_pointer(-ENODEV);
}

of_dma* translator_of(const device_node* node) {
  for (of_dma& each : entries<&of_dma::of_dma_controllers>(translators)) {
    if (each.of_node == node) return &each;
  }
  return nullptr;
}

int add_translator(const of_dma& fields) {
  if (!fields.of_node || !fields.of_dma_xlate) return -EINVAL;
  auto* added = static_cast<of_dma*>(kmemdup(&fields, sizeof(fields), GFP_KERNEL));
  if (added) list_add_tail(&added->of_dma_controllers, &translators);
  return added ? 0 : -ENOMEM;
}

dma_chan* follow_route(of_phandle_args* specifier, of_dma* router) {
  of_phandle_args onward = *specifier;
  void* route = router->of_dma_route_allocate(&onward, router);
  if (IS_ERR(route)) return nullptr;
  of_node_put(onward.np);
  of_dma* next = translator_of(onward.np);
  dma_chan* chan = next ? next->of_dma_xlate(&onward, next) : error_pointer(-EPROBE_DEFER);
  if (IS_ERR_OR_NULL(chan)) {
    router->dma_router->route_free(router->dma_router->dev, route);
    return chan;
  }
  chan->router = router->dma_router;
  chan->route_data = route;
  const int error =
      chan->device->device_router_config ? chan->device->device_router_config(chan) : 0;
  if (error) dma_release_channel(chan);
  return error ? error_pointer(error) : chan;
}

int free_id() {
  for (int id = 0;; ++id) {
    bool taken = false;
    for (const dma_device& other : entries<&dma_device::global_node>(controllers))
      taken |= other.dev_id == id;
    if (!taken) return id;
  }
}

}  // namespace

void init_dma_engine() { class_register(&kDmaClass); }

int dma_async_device_register(dma_device* dma) {
  might_sleep();
  if (!dma->dev || !dma->device_tx_status || !dma->device_issue_pending ||
      (dma_has_cap(DMA_MEMCPY, dma->cap_mask) && !dma->device_prep_dma_memcpy) ||
      (dma_has_cap(DMA_CYCLIC, dma->cap_mask) && !dma->device_prep_dma_cyclic)) {
    dev_err(dma->dev, "a DMA controller needs a device, and an operation for each capability\n");
    return -EIO;
  }
  dma->owner = dma->dev->driver ? dma->dev->driver->owner : nullptr;
  dma->dev_id = free_id();
  dma->chancnt = 0;
  kref_init(&dma->ref);
  for (dma_chan& chan : channels_of(*dma)) chan.dev = nullptr;
  for (dma_chan& chan : channels_of(*dma)) {
    if (const int error = publish(chan)) {
      withdraw_channels(*dma);
      return error;
    }
  }
  list_add_tail(&dma->global_node, &controllers);
  note_registered(dma, "a DMA controller", dma->dev);
  return 0;
}

int dmaenginem_async_device_register(dma_device* dma) {
  return manage_registration<dma_async_device_unregister>(dma->dev, dma,
                                                          dma_async_device_register(dma));
}

void dma_async_device_unregister(dma_device* dma) {
  WARN(!dma->device_release && kref_read(&dma->ref) > 1,
       "unregisters a DMA controller whose channels are in use");
  list_del(&dma->global_node);
  withdraw_channels(*dma);
  notify(event::Released{dma});
  kref_put(&dma->ref, release_controller);
}

dma_chan* dma_get_slave_channel(dma_chan* chan) { return take(*chan) ? nullptr : note_user(chan); }

dma_chan* dma_get_any_slave_channel(dma_device* dma) {
  return take_from(*dma, nullptr, nullptr, nullptr);
}

dma_chan* __dma_request_channel(const dma_cap_mask_t* mask, dma_filter_fn filter, void* param,
                                device_node* node) {
  might_sleep();
  for (dma_device& dma : entries<&dma_device::global_node>(controllers)) {
    if (node && dma.dev->of_node && node != dma.dev->of_node) continue;
    if (dma_chan* chan = take_from(dma, mask, filter, param)) return chan;
  }
  return nullptr;
}

dma_chan* dma_request_chan_by_mask(const dma_cap_mask_t* mask) {
  dma_chan* chan = mask ? __dma_request_channel(mask, nullptr, nullptr, nullptr) : nullptr;
  return chan ? chan : error_pointer(mask && list_empty(&controllers) ? -EPROBE_DEFER : -ENODEV);
}

dma_chan* dma_request_chan(device* dev, const char* name) {
  dma_chan* chan = of_dma_request_slave_channel(dev->of_node, name);
  if (PTR_ERR(chan) == -ENODEV) chan = take_by_map(*dev, name);
  if (!IS_ERR(chan)) chan->slave = dev;
  return note_user(chan);
}

void dma_release_channel(dma_chan* chan) {
  might_sleep();
  if (WARN(chan->client_count != 1, "releases a DMA channel that nobody holds")) return;
  dma_device& dma = *chan->device;
  module* owner = dma.owner;
  if (dma.device_free_chan_resources) {
    dmaengine_synchronize(chan);
    dma.device_free_chan_resources(chan);
  }
  if (const dma_router* router = std::exchange(chan->router, nullptr); router && router->route_free)
    router->route_free(router->dev, chan->route_data);
  chan->client_count = 0;
  chan->slave = nullptr;
  notify(event::Released{chan});
  kref_put(&dma.ref, release_controller);
  module_put(owner);
}

int of_dma_controller_register(device_node* node, dma_chan* (*translate)(of_phandle_args*, of_dma*),
                               void* data) {
  return add_translator({.of_node = node, .of_dma_xlate = translate, .of_dma_data = data});
}

int of_dma_router_register(device_node* node, void* (*route)(of_phandle_args*, of_dma*),
                           dma_router* router) {
  return route && router ? add_translator({{}, node, follow_route, route, router}) : -EINVAL;
}

void of_dma_controller_free(device_node* node) {
  of_dma* gone = translator_of(node);
  if (gone) list_del(&gone->of_dma_controllers);
  kfree(gone);
}

dma_chan* of_dma_request_slave_channel(device_node* node, const char* name) {
  might_sleep();
  of_phandle_args specifier{};
  if (of_parse_phandle_with_args(node, "dmas", "#dma-cells",
                                 of_property_match_string(node, "dma-names", name), &specifier))
    return error_pointer(-ENODEV);
  of_node_put(specifier.np);
  of_dma* translator = translator_of(specifier.np);
  if (!translator)
    return error_pointer(of_device_is_available(specifier.np) ? -EPROBE_DEFER : -ENODEV);
  dma_chan* chan = translator->of_dma_xlate(&specifier, translator);
  return chan ? note_user(chan) : error_pointer(-ENODEV);
}

dma_chan* of_dma_simple_xlate(of_phandle_args* specifier, of_dma* controller) {
  const auto* info = static_cast<of_dma_filter_info*>(controller->of_dma_data);
  return info && info->filter_fn && specifier->args_count == 1
             ? __dma_request_channel(&info->dma_cap, info->filter_fn, specifier->args,
                                     specifier->np)
             : nullptr;
}

dma_chan* of_dma_xlate_by_chan_id(of_phandle_args* specifier, of_dma* controller) {
  const auto is_named = [](dma_chan* chan, void* id) {
    return chan->chan_id == *static_cast<int*>(id);
  };
  auto* dma = static_cast<dma_device*>(controller->of_dma_data);
  return dma && specifier->args_count == 1 ? take_from(*dma, nullptr, is_named, specifier->args)
                                           : nullptr;
}

}  // namespace drydock
