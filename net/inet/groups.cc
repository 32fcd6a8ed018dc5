#include "net/inet/groups.h"

#include <algorithm>
#include <list>
#include <map>

#include "kernel/time/time.h"
#include "linux/random.h"
#include "net/inet/group_messages.h"

namespace drydock {
namespace {

// RFC 3376 section 8, with its default robustness.
constexpr unsigned kReportsOfChange = 2;
constexpr Time kUnsolicitedInterval = 1s;
constexpr Time kOlderQuerierTimeout = 260s;

// One that has been left stays until that has been reported.
struct Membership : timer_list {
  net_device* dev;
  IpAddress group;
  unsigned members = 0;
  unsigned sockets = 0;
  unsigned changes_to_report = 0;
};

std::list<Membership> memberships;

struct OlderQuerier {
  GroupVersion version;
  Time until;
};
// By device, and by whether it is IPv4.
std::map<std::pair<const net_device*, bool>, OlderQuerier> older_queriers;

Membership* find(const net_device& dev, const IpAddress& group) {
  const auto found = std::ranges::find_if(
      memberships, [&](const Membership& each) { return each.dev == &dev && each.group == group; });
  return found == memberships.end() ? nullptr : &*found;
}

void remove(Membership& membership) {
  linux_timer_delete(&membership);
  memberships.remove_if([&](const Membership& each) { return &each == &membership; });
}

void report_within(Membership& membership, Time span) {
  const unsigned long at = jiffies + 1 + get_random_u32_below(std::max<u32>(span / kJiffy, 1));
  if (!timer_pending(&membership) || time_before(at, membership.expires))
    mod_timer(&membership, at);
}

void report(timer_list* timer) {
  Membership& membership = *static_cast<Membership*>(timer);
  const auto older = older_queriers.find({membership.dev, membership.group.is_v4()});
  const bool is_older = older != older_queriers.end() && now() < older->second.until;
  send_group_report(*membership.dev, membership.group,
                    !membership.sockets            ? GroupNews::kLeft
                    : membership.changes_to_report ? GroupNews::kJoined
                                                   : GroupNews::kStillThere,
                    is_older ? older->second.version : GroupVersion::kWithSources);
  if (membership.changes_to_report && --membership.changes_to_report) {
    report_within(membership, kUnsolicitedInterval);
  } else if (!membership.members) {
    remove(membership);
  }
}

void report_change(Membership& membership) {
  if (membership.group == kAllHosts || membership.group == kAllNodes) return;
  membership.changes_to_report = kReportsOfChange;
  report_within(membership, 0s);
}

void forget_device(net_device& dev, NetdevEvent event) {
  if (event != NetdevEvent::kUnregister) return;
  const SoftirqsOff softirqs_off;
  for (auto next = memberships.begin(); next != memberships.end();) {
    if (Membership& each = *next++; each.dev == &dev) remove(each);
  }
  for (const bool v4 : {false, true}) older_queriers.erase({&dev, v4});
}

}  // namespace

void init_groups() { on_netdev_event(forget_device); }

int join_group(net_device& dev, const IpAddress& group, Member member) {
  if (const int error = dev_mc_add(&dev, group.group_mac().data())) return error;
  const SoftirqsOff softirqs_off;
  Membership* membership = find(dev, group);
  if (!membership) {
    membership = &memberships.emplace_back(Membership{{}, &dev, group});
    timer_setup(membership, report, 0);
  }
  ++membership->members;
  if (member == Member::kSocket && !membership->sockets++) report_change(*membership);
  return 0;
}

void leave_group(net_device& dev, const IpAddress& group, Member member) {
  const SoftirqsOff softirqs_off;
  Membership* membership = find(dev, group);
  if (!membership || !membership->members) return;
  --membership->members;
  if (member == Member::kSocket && !--membership->sockets) report_change(*membership);
  if (!membership->members && !membership->changes_to_report) remove(*membership);
  dev_mc_del(&dev, group.group_mac().data());
}

bool is_member(const net_device& dev, const IpAddress& group) {
  const Membership* membership = find(dev, group);
  return membership && membership->members;
}

[[gnu::noinline]] skb_drop_reason receive_group_message(sk_buff& skb) {
  GroupQuery query{};
  if (const skb_drop_reason fate = parse_group_query(skb, query)) return fate;
  const bool v4 = query.group.is_v4();
  if (query.version != GroupVersion::kWithSources)
    older_queriers[{skb.dev, v4}] = {query.version, now() + kOlderQuerierTimeout};
  for (Membership& each : memberships) {
    const bool is_asked =
        query.group.is_any() ? each.group.is_v4() == v4 : each.group == query.group;
    if (each.dev == skb.dev && is_asked && each.sockets && each.group != kAllHosts &&
        each.group != kAllNodes) {
      report_within(each, query.patience);
    }
  }
  return SKB_CONSUMED;
}

}  // namespace drydock
