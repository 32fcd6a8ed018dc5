// A network device's life: allocated, registered, unregistered, freed.
#include <algorithm>
#include <vector>

#include "kernel/core/entries.h"
#include "kernel/core/events.h"
#include "kernel/lib/format.h"
#include "kernel/sched/scheduler.h"
#include "net/core/core.h"
#include "net/core/tx_stall.h"

namespace drydock {

net init_net{LIST_HEAD_INIT(init_net.dev_base_head)};

namespace {

DEFINE_MUTEX(rtnl);
DECLARE_WAIT_QUEUE_HEAD(last_holder_gone);
std::vector<void (*)(net_device&, NetdevEvent)> listeners;
// Unregistered, and to be finished once the RTNL lock is free, since holders may need it.
std::vector<net_device*> unregistering;
int last_ifindex;

void release(device* dev) { kfree(to_net_dev(dev)); }

const class_ kNetClass{.name = "net", .dev_release = release};

int settle_name(net_device& dev) {
  const std::string pattern = dev.name;
  const size_t hole = pattern.find("%d");
  if (pattern.empty() || pattern.find_first_of("/: \t\n") != std::string::npos) return -EINVAL;
  for (int number = 0; hole != std::string::npos; ++number) {
    sized_strscpy(dev.name, std::string(pattern).replace(hole, 2, std::to_string(number)).c_str(),
                  IFNAMSIZ);
    if (!__dev_get_by_name(&init_net, dev.name)) break;
  }
  return __dev_get_by_name(&init_net, dev.name) ? -EEXIST : 0;
}

void finish_unregistering(net_device* dev) {
  dev->reg_state = NETREG_UNREGISTERED;
  wait_until(last_holder_gone, [dev] { return !dev->refcnt; });
  if (dev->priv_destructor) dev->priv_destructor(dev);
  if (dev->needs_free_netdev) free_netdev(dev);
}

}  // namespace

void init_netdevs() {
  class_register(&kNetClass);
  watch_tx_queues();
}

void rtnl_lock() { mutex_lock(&rtnl); }
int rtnl_trylock() { return mutex_trylock(&rtnl); }
int rtnl_is_locked() { return mutex_is_locked(&rtnl); }

void rtnl_unlock() {
  const std::vector<net_device*> finished = std::exchange(unregistering, {});
  mutex_unlock(&rtnl);
  std::ranges::for_each(finished, finish_unregistering);
}

void on_netdev_event(void (*listener)(net_device&, NetdevEvent)) { listeners.push_back(listener); }

void announce(net_device& dev, NetdevEvent event) {
  for (auto* listener : listeners) listener(dev, event);
}

net_device* alloc_netdev_mqs(int priv_size, const char* name, unsigned char /*name_assign_type*/,
                             void (*setup)(net_device*), unsigned tx_queues, unsigned rx_queues) {
  if (!tx_queues || !rx_queues || std::strlen(name) >= IFNAMSIZ) return nullptr;
  auto* dev = static_cast<net_device*>(kzalloc(sizeof(net_device) + priv_size, GFP_KERNEL));
  if (!dev) return nullptr;
  dev->_tx = static_cast<netdev_queue*>(kcalloc(tx_queues, sizeof(netdev_queue), GFP_KERNEL));
  if (!dev->_tx) {
    kfree(dev);
    return nullptr;
  }
  dev->num_tx_queues = dev->real_num_tx_queues = tx_queues;
  dev->num_rx_queues = dev->real_num_rx_queues = rx_queues;
  spin_lock_init(&dev->addr_list_lock);
  init_tx_queues(*dev);
  dev->dev_addr = dev->dev_addr_storage;
  dev->tso_max_segs = U16_MAX;
  for (list_head* list : {&dev->mc.list, &dev->uc.list, &dev->napi_list, &dev->dev_list})
    INIT_LIST_HEAD(list);
  setup(dev);
  if (!dev->tx_queue_len) dev->priv_flags |= IFF_NO_QUEUE;
  sized_strscpy(dev->name, name, IFNAMSIZ);
  return dev;
}

void free_netdev(net_device* dev) {
  might_sleep();
  if (dev->reg_state == NETREG_UNREGISTERING) {
    dev->needs_free_netdev = true;
    return;
  }
  if (dev->reg_state == NETREG_REGISTERED)
    panic("free_netdev() of %s, which is still registered", dev->name);
  for (napi_struct& napi : entries<&napi_struct::dev_list>(dev->napi_list)) netif_napi_del(&napi);
  for (netdev_hw_addr& address : entries<&netdev_hw_addr::list>(dev->mc.list)) kfree(&address);
  kfree(dev->_tx);
  dev->reg_state = NETREG_RELEASED;
  dev->dev.kobj.state_initialized ? put_device(&dev->dev) : kfree(dev);
}

int register_netdevice(net_device* dev) {
  ASSERT_RTNL();
  BUG_ON(dev->reg_state != NETREG_UNINITIALIZED);
  if (should_fail("a registration")) return -ENOMEM;
  if (const int error = settle_name(*dev)) return error;
  const net_device_ops& ops = *dev->netdev_ops;
  if (const int error = ops.ndo_init ? ops.ndo_init(dev) : 0) return error;

  device_initialize(&dev->dev);
  dev->dev.class_ = &kNetClass;
  int error = dev_set_name(&dev->dev, "%s", dev->name);
  if (!error) error = device_add(&dev->dev);
  if (error) {
    if (ops.ndo_uninit) ops.ndo_uninit(dev);
    if (dev->priv_destructor) dev->priv_destructor(dev);
    return error;
  }
  dev->ifindex = ++last_ifindex;
  dev->reg_state = NETREG_REGISTERED;
  dev->wanted_features = dev->features & dev->hw_features;
  netdev_update_features(dev);
  if (dev->addr_assign_type == NET_ADDR_PERM)
    std::memcpy(dev->perm_addr, dev->dev_addr, dev->addr_len);
  set_bit(__LINK_STATE_PRESENT, &dev->state);
  list_add_tail(&dev->dev_list, &init_net.dev_base_head);
  notify(event::Acquired{event::Acquired::kRegistration, dev, "a registered network device",
                         dev->dev.parent});
  return 0;
}

void unregister_netdevice(net_device* dev) {
  ASSERT_RTNL();
  if (WARN(dev->reg_state != NETREG_REGISTERED, "unregisters %s, which is not registered",
           dev->name))
    return;
  dev_close(dev);
  notify(event::Released{dev});
  list_del_init(&dev->dev_list);
  dev->reg_state = NETREG_UNREGISTERING;
  flush_backlog(*dev);
  announce(*dev, NetdevEvent::kUnregister);
  if (dev->netdev_ops->ndo_uninit) dev->netdev_ops->ndo_uninit(dev);
  device_del(&dev->dev);
  unregistering.push_back(dev);
}

int register_netdev(net_device* dev) {
  const RtnlLock lock;
  return register_netdevice(dev);
}

void unregister_netdev(net_device* dev) {
  const RtnlLock lock;
  unregister_netdevice(dev);
}

void dev_hold(net_device* dev) {
  if (dev) ++dev->refcnt;
}

void dev_put(net_device* dev) {
  if (!dev || WARN(!dev->refcnt, "dev_put() of %s, which nobody holds", dev->name)) return;
  if (--dev->refcnt == 0) wake_up_all(&last_holder_gone);
}

net_device* __dev_get_by_name(net* net, const char* name) {
  for (net_device& dev : entries<&net_device::dev_list>(net->dev_base_head)) {
    if (std::strcmp(dev.name, name) == 0) return &dev;
  }
  return nullptr;
}

net_device* dev_get_by_name(net* net, const char* name) {
  net_device* dev = __dev_get_by_name(net, name);
  dev_hold(dev);
  return dev;
}

const char* netdev_name(const net_device* dev) {
  return dev->name[0] && !std::strchr(dev->name, '%') ? dev->name : "(unnamed net_device)";
}

void netdev_printk(const char* level, const net_device* dev, const char* fmt, ...) {
  const std::string text = FORMAT_ARGUMENTS(fmt);
  const device* parent = dev ? dev->dev.parent : nullptr;
  const std::string above =
      parent ? std::string(dev_driver_string(parent)) + " " + dev_name(parent) + " " : "";
  printk("%s%s%s: %s", level, above.c_str(), dev ? netdev_name(dev) : "(NULL net_device)",
         text.c_str());
}

int net_ratelimit() {
  static DEFINE_RATELIMIT_STATE(limit, DEFAULT_RATELIMIT_INTERVAL, DEFAULT_RATELIMIT_BURST);
  return __ratelimit(&limit);
}

}  // namespace drydock
