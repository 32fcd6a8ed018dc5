/*
 * XDP, without CONFIG_BPF_SYSCALL. A driver registers its queues as usual, but no program can be
 * attached, so the functions that act on a program's verdict cannot be reached.
 */
#pragma once

#include "linux/netdevice.h"

#define XDP_PACKET_HEADROOM 256

API_BEGIN
struct bpf_prog;

enum xdp_action { XDP_ABORTED, XDP_DROP, XDP_PASS, XDP_TX, XDP_REDIRECT };
enum xdp_mem_type { MEM_TYPE_PAGE_SHARED, MEM_TYPE_PAGE_ORDER0, MEM_TYPE_PAGE_POOL };
enum bpf_netdev_command { XDP_SETUP_PROG, XDP_SETUP_XSK_POOL = 4 };
enum {
	NETDEV_XDP_ACT_BASIC = 1,
	NETDEV_XDP_ACT_REDIRECT = 2,
	NETDEV_XDP_ACT_NDO_XMIT = 4,
	NETDEV_XDP_ACT_NDO_XMIT_SG = 64
};
enum { XDP_FLAGS_HAS_FRAGS = 1 };

struct netdev_bpf {
	enum bpf_netdev_command command;
	struct bpf_prog *prog;
	struct netlink_ext_ack *extack;
};

struct xdp_rxq_info {
	struct net_device *dev;
	u32 queue_index;
	bool registered;
	struct page_pool *pool; /* Held while the queue is registered. */
};

struct xdp_buff {
	void *data, *data_end, *data_meta, *data_hard_start;
	struct xdp_rxq_info *rxq;
	u32 frame_sz;
	u32 flags;
};

struct xdp_frame {
	void *data;
	u16 len;
};

int xdp_rxq_info_reg(struct xdp_rxq_info *rxq, struct net_device *dev, u32 queue_index,
		     unsigned int napi_id);
int xdp_rxq_info_reg_mem_model(struct xdp_rxq_info *rxq, enum xdp_mem_type type, void *allocator);
void xdp_rxq_info_unreg(struct xdp_rxq_info *rxq);
static inline bool xdp_rxq_info_is_reg(const struct xdp_rxq_info *rxq) { return rxq->registered; }

static inline void xdp_init_buff(struct xdp_buff *xdp, u32 frame_size, struct xdp_rxq_info *rxq)
{
	*xdp = (struct xdp_buff){ .rxq = rxq, .frame_sz = frame_size };
}

static inline void xdp_buff_clear_frags_flag(struct xdp_buff *xdp)
{
	xdp->flags &= ~XDP_FLAGS_HAS_FRAGS;
}

void xdp_prepare_buff(struct xdp_buff *xdp, unsigned char *start, int headroom, int len,
		      bool meta_valid);

void xdp_features_set_redirect_target(struct net_device *dev, bool takes_fragments);
void xdp_features_clear_redirect_target(struct net_device *dev);

static inline __noreturn void __xdp_needs_program(void)
{
	panic("acts on an XDP program or its frame, but none can be attached");
}

static inline u32 bpf_prog_run_xdp(const struct bpf_prog *prog, struct xdp_buff *xdp)
{
	__xdp_needs_program();
}

static inline void bpf_prog_put(struct bpf_prog *prog) { __xdp_needs_program(); }

static inline void bpf_warn_invalid_xdp_action(struct net_device *dev, struct bpf_prog *prog,
					       u32 action)
{
	__xdp_needs_program();
}

static inline int xdp_do_redirect(struct net_device *dev, struct xdp_buff *xdp,
				  struct bpf_prog *prog)
{
	__xdp_needs_program();
}

static inline void xdp_return_frame(struct xdp_frame *frame) { __xdp_needs_program(); }
#define xdp_return_frame_rx_napi xdp_return_frame

/* Sends what was redirected, which is nothing. */
static inline void xdp_do_flush(void) {}

/* Without CONFIG_TRACEPOINTS. */
static inline void trace_xdp_exception(const struct net_device *dev, const struct bpf_prog *prog,
				       u32 action)
{
}
API_END
