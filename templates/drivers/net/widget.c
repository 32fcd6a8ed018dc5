// SPDX-License-Identifier: GPL-2.0-only
/* An Ethernet driver with DMA and NAPI, at its smallest. */

#include <linux/dma-mapping.h>
#include <linux/etherdevice.h>
#include <linux/interrupt.h>
#include <linux/io.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>

#define REG_CONTROL   0x00
#define REG_STATUS    0x04
#define REG_TX_BUFFER 0x08
#define REG_TX_LENGTH 0x0c
#define REG_RX_BUFFER 0x10
#define REG_RX_LENGTH 0x14

#define CONTROL_ENABLE	   BIT(0)
#define CONTROL_IRQ_ENABLE BIT(1)
#define STATUS_TX_DONE	   BIT(1)
#define STATUS_LINK	   BIT(3)

#define BUFFER_SIZE 1536
#define RX_BUFFERS  16
#define TX_BUFFER   RX_BUFFERS /* The one after them. */

struct widget_port {
	struct napi_struct napi;
	void __iomem *regs;
	u8 (*buffers)[BUFFER_SIZE]; /* Coherent, so frames are copied and nothing is mapped. */
	dma_addr_t buffers_dma;
	unsigned int next_rx;
};

static void widget_give_buffer(struct widget_port *port, int reg, unsigned int index)
{
	writel(port->buffers_dma + index * BUFFER_SIZE, port->regs + reg);
}

static bool widget_receive(struct widget_port *port, struct net_device *dev)
{
	u32 length = readl(port->regs + REG_RX_LENGTH);
	struct sk_buff *skb;

	if (!length)
		return false;
	skb = length >= ETH_HLEN ? napi_alloc_skb(&port->napi, length) : NULL;
	if (skb) {
		skb_put_data(skb, port->buffers[port->next_rx], length);
		skb->protocol = eth_type_trans(skb, dev);
		dev->stats.rx_packets++;
		dev->stats.rx_bytes += length;
		napi_gro_receive(&port->napi, skb);
	} else {
		dev->stats.rx_dropped++;
	}
	widget_give_buffer(port, REG_RX_BUFFER, port->next_rx);
	port->next_rx = (port->next_rx + 1) % RX_BUFFERS;
	return true;
}

static int widget_poll(struct napi_struct *napi, int budget)
{
	struct widget_port *port = container_of(napi, struct widget_port, napi);
	u32 status = readl(port->regs + REG_STATUS);
	int done = 0;

	writel(status, port->regs + REG_STATUS);
	if (status & STATUS_LINK)
		netif_carrier_on(napi->dev);
	else
		netif_carrier_off(napi->dev);
	if (status & STATUS_TX_DONE)
		netif_wake_queue(napi->dev);

	while (done < budget && widget_receive(port, napi->dev))
		done++;
	if (done < budget && napi_complete_done(napi, done))
		writel(CONTROL_ENABLE | CONTROL_IRQ_ENABLE, port->regs + REG_CONTROL);
	return done;
}

static irqreturn_t widget_interrupt(int irq, void *data)
{
	struct widget_port *port = data;

	writel(readl(port->regs + REG_CONTROL) & ~CONTROL_IRQ_ENABLE, port->regs + REG_CONTROL);
	napi_schedule(&port->napi);
	return IRQ_HANDLED;
}

static netdev_tx_t widget_start_xmit(struct sk_buff *skb, struct net_device *dev)
{
	struct widget_port *port = netdev_priv(dev);

	netif_stop_queue(dev);
	skb_copy_bits(skb, 0, port->buffers[TX_BUFFER], skb->len);
	widget_give_buffer(port, REG_TX_BUFFER, TX_BUFFER);
	writel(skb->len, port->regs + REG_TX_LENGTH);
	dev->stats.tx_packets++;
	dev->stats.tx_bytes += skb->len;
	dev_consume_skb_any(skb);
	return NETDEV_TX_OK;
}

static int widget_open(struct net_device *dev)
{
	struct widget_port *port = netdev_priv(dev);
	unsigned int i;

	port->next_rx = 0;
	for (i = 0; i < RX_BUFFERS; i++)
		widget_give_buffer(port, REG_RX_BUFFER, i);
	napi_enable(&port->napi);
	writel(CONTROL_ENABLE | CONTROL_IRQ_ENABLE, port->regs + REG_CONTROL);
	netif_start_queue(dev);
	return 0;
}

static int widget_stop(struct net_device *dev)
{
	struct widget_port *port = netdev_priv(dev);

	napi_disable(&port->napi);
	netif_tx_disable(dev);
	writel(0, port->regs + REG_CONTROL);
	netif_carrier_off(dev);
	return 0;
}

static const struct net_device_ops widget_ops = {
	.ndo_open = widget_open,
	.ndo_stop = widget_stop,
	.ndo_start_xmit = widget_start_xmit,
	.ndo_set_mac_address = eth_mac_addr,
	.ndo_validate_addr = eth_validate_addr,
};

static int widget_probe(struct platform_device *pdev)
{
	struct net_device *dev = devm_alloc_etherdev(&pdev->dev, sizeof(struct widget_port));
	struct widget_port *port;
	int irq, err;

	if (!dev)
		return -ENOMEM;
	SET_NETDEV_DEV(dev, &pdev->dev);
	dev->netdev_ops = &widget_ops;
	eth_hw_addr_random(dev);
	netif_carrier_off(dev);
	port = netdev_priv(dev);
	netif_napi_add(dev, &port->napi, widget_poll);

	port->regs = devm_platform_ioremap_resource(pdev, 0);
	if (IS_ERR(port->regs))
		return PTR_ERR(port->regs);

	port->buffers = dmam_alloc_coherent(&pdev->dev, (RX_BUFFERS + 1) * BUFFER_SIZE,
					    &port->buffers_dma, GFP_KERNEL);
	if (!port->buffers)
		return -ENOMEM;

	irq = platform_get_irq(pdev, 0);
	if (irq < 0)
		return irq;
	err = devm_request_irq(&pdev->dev, irq, widget_interrupt, 0, pdev->name, port);
	if (err)
		return err;
	return devm_register_netdev(&pdev->dev, dev);
}

static const struct of_device_id widget_matches[] = { { .compatible = "acme,widget" }, {} };
MODULE_DEVICE_TABLE(of, widget_matches);

static struct platform_driver widget_driver = {
	.probe = widget_probe,
	.driver = {
		.name = "widget",
		.of_match_table = widget_matches,
	},
};
module_platform_driver(widget_driver);

MODULE_DESCRIPTION("Small Ethernet port");
MODULE_LICENSE("GPL");
