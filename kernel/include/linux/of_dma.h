/* How a controller turns an entry of a node's "dmas" into one of its channels. */
#pragma once

#include "linux/dmaengine.h"
#include "linux/of.h"

API_BEGIN
struct of_dma {
	struct list_head of_dma_controllers;
	struct device_node *of_node;
	struct dma_chan *(*of_dma_xlate)(struct of_phandle_args *specifier,
					 struct of_dma *controller);
	/* A router rewrites the specifier to name a real controller, whose node it holds. */
	void *(*of_dma_route_allocate)(struct of_phandle_args *specifier, struct of_dma *router);
	struct dma_router *dma_router;
	void *of_dma_data;
};

struct of_dma_filter_info {
	dma_cap_mask_t dma_cap;
	dma_filter_fn filter_fn;
};

int of_dma_controller_register(struct device_node *node,
			       struct dma_chan *(*translate)(struct of_phandle_args *,
							     struct of_dma *),
			       void *data);
int of_dma_router_register(struct device_node *node,
			   void *(*route)(struct of_phandle_args *, struct of_dma *),
			   struct dma_router *router);
void of_dma_controller_free(struct device_node *node);
#define of_dma_router_free of_dma_controller_free
struct dma_chan *of_dma_request_slave_channel(struct device_node *node, const char *name);

/* For one cell. The data is an of_dma_filter_info, whose filter is given the cell; or the
 * dma_device. */
struct dma_chan *of_dma_simple_xlate(struct of_phandle_args *specifier, struct of_dma *controller);
struct dma_chan *of_dma_xlate_by_chan_id(struct of_phandle_args *specifier,
					 struct of_dma *controller);
API_END
