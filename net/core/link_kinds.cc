#include "net/core/link_kinds.h"

#include <algorithm>
#include <array>
#include <vector>

#include "kernel/core/entries.h"
#include "net/core/core.h"
#include "net/rtnetlink.h"

namespace drydock {

DECLARE_RWSEM(pernet_ops_rwsem);

namespace {

LIST_HEAD(kinds);

rtnl_link_ops* find_kind(std::string_view kind) {
  for (rtnl_link_ops& ops : entries<&rtnl_link_ops::list>(kinds)) {
    if (ops.kind == kind) return &ops;
  }
  return nullptr;
}

int validate(const rtnl_link_ops& ops, std::span<const u8> address) {
  struct {
    nlattr header;
    std::array<u8, MAX_ADDR_LEN> value;
  } attribute{{static_cast<u16>(sizeof(nlattr) + address.size()), IFLA_ADDRESS}};
  if (address.size() > attribute.value.size()) return -ERANGE;
  std::ranges::copy(address, attribute.value.begin());
  std::array<nlattr*, __IFLA_MAX> given{};
  if (!address.empty()) given[IFLA_ADDRESS] = &attribute.header;
  return ops.validate ? ops.validate(given.data(), nullptr, nullptr) : 0;
}

}  // namespace

int __rtnl_link_register(rtnl_link_ops* ops) {
  ASSERT_RTNL();
  if (find_kind(ops->kind)) return -EEXIST;
  list_add_tail(&ops->list, &kinds);
  return 0;
}

void __rtnl_link_unregister(rtnl_link_ops* ops) {
  for (net_device& dev : entries<&net_device::dev_list>(init_net.dev_base_head)) {
    if (dev.rtnl_link_ops == ops) unregister_netdevice(&dev);
  }
  list_del(&ops->list);
}

int rtnl_link_register(rtnl_link_ops* ops) {
  const RtnlLock lock;
  return __rtnl_link_register(ops);
}

void rtnl_link_unregister(rtnl_link_ops* ops) {
  const RtnlLock lock;
  __rtnl_link_unregister(ops);
}

int create_link(const std::string& kind, const std::string& name, std::span<const u8> address) {
  ASSERT_RTNL();
  const rtnl_link_ops* ops = find_kind(kind);
  if (!ops || !ops->setup) return -EOPNOTSUPP;
  if (name.size() >= IFNAMSIZ) return -ERANGE;
  if (const int error = validate(*ops, address)) return error;
  net_device* dev = alloc_netdev(ops->priv_size, name.c_str(), NET_NAME_USER, ops->setup);
  if (!dev) return -ENOMEM;
  dev->rtnl_link_ops = ops;
  if (!address.empty()) {
    std::ranges::copy(address, dev->dev_addr_storage);
    dev->addr_assign_type = NET_ADDR_SET;
  }
  const int error = register_netdevice(dev);
  if (error) free_netdev(dev);
  return error;
}

}  // namespace drydock
