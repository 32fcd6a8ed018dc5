/* Kinds of virtual network device that users can create by name, as with `ip link add`. */
#pragma once
#include "linux/rtnetlink.h"
#include "linux/rwsem.h"
#include "net/netlink.h"

#define MODULE_ALIAS_RTNL_LINK(kind) MODULE_ALIAS("rtnl-link-" kind)

API_BEGIN
/* What the user can ask for. Each is an index into @tb below, where NULL means "not given". */
enum { IFLA_UNSPEC, IFLA_ADDRESS, IFLA_BROADCAST, IFLA_IFNAME, IFLA_MTU, __IFLA_MAX };

struct rtnl_link_ops {
	struct list_head list;
	const char *kind;
	size_t priv_size;
	void (*setup)(struct net_device *dev);
	/* May refuse the request, before there is a device. */
	int (*validate)(struct nlattr *tb[], struct nlattr *data[], struct netlink_ext_ack *extack);
};

/* -EEXIST if the kind is taken. */
int rtnl_link_register(struct rtnl_link_ops *ops);
/* Also unregisters each device whose rtnl_link_ops is @ops. */
void rtnl_link_unregister(struct rtnl_link_ops *ops);

/* The same, for callers that hold this for writing, and then the RTNL lock. */
extern struct rw_semaphore pernet_ops_rwsem;
int __rtnl_link_register(struct rtnl_link_ops *ops);
void __rtnl_link_unregister(struct rtnl_link_ops *ops);
API_END
