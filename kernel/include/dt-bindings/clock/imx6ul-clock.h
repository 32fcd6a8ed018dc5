/* The numbers by which a device tree names the i.MX6UL clocks that are modelled. */
#pragma once

#define IMX6UL_CLK_OSC		 3
#define IMX6UL_CLK_ENET_REF	 44
#define IMX6UL_CLK_ENET2_REF	 45
#define IMX6UL_CLK_ENET_PTP	 48
#define IMX6UL_CLK_AHB		 96
#define IMX6UL_CLK_PERCLK	 99
#define IMX6UL_CLK_IPG		 100
#define IMX6UL_CLK_UART_PODF	 122
#define IMX6UL_CLK_ENET		 144
#define IMX6UL_CLK_ENET_AHB	 145
#define IMX6UL_CLK_GPT1_BUS	 152
#define IMX6UL_CLK_GPT1_SERIAL	 153
#define IMX6UL_CLK_I2C1		 156
#define IMX6UL_CLK_I2C2		 157
#define IMX6UL_CLK_UART1_IPG	 189
#define IMX6UL_CLK_UART1_SERIAL	 190
#define IMX6UL_CLK_ENET1_REF_SEL 251
#define IMX6UL_CLK_ENET2_REF_SEL 253
#define IMX6UL_CLK_END		 255
