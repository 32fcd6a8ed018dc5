// Controllers that shift a word at a time.
#include <bit>

#include "kernel/lib/format.h"
#include "linux/slab.h"
#include "linux/spi/spi_bitbang.h"

namespace drydock {
namespace {

spi_bitbang& bitbang_of(const spi_device* spi) {
  return *static_cast<spi_bitbang*>(spi_controller_get_devdata(spi->controller));
}

int shift_words(spi_device* spi, spi_transfer* transfer) {
  spi_bitbang& bitbang = bitbang_of(spi);
  const unsigned size = std::bit_ceil(DIV_ROUND_UP(transfer->bits_per_word, 8U));
  unsigned flags = 0;
  if (spi->mode & SPI_3WIRE) flags = transfer->tx_buf ? SPI_CONTROLLER_NO_RX : SPI_CONTROLLER_NO_TX;
  if (const int error =
          bitbang.set_line_direction ? bitbang.set_line_direction(spi, transfer->tx_buf) : 0)
    return error;
  const unsigned half_period = transfer->speed_hz ? NSEC_PER_SEC / 2 / transfer->speed_hz : 0;
  for (unsigned at = 0; at < transfer->len; at += size) {
    u32 word = spi->mode & SPI_MOSI_IDLE_HIGH ? ~0U : 0;
    if (transfer->tx_buf)
      linux_memcpy(&(word = 0), static_cast<const u8*>(transfer->tx_buf) + at, size);
    word = bitbang.txrx_word[spi->mode & SPI_MODE_X_MASK](spi, half_period, word,
                                                          transfer->bits_per_word, flags);
    if (transfer->rx_buf) linux_memcpy(static_cast<u8*>(transfer->rx_buf) + at, &word, size);
  }
  return static_cast<int>(transfer->len);
}

int run_bitbang(spi_controller* /*host*/, spi_device* spi, spi_transfer* transfer) {
  spi_bitbang& bitbang = bitbang_of(spi);
  if (const int error = bitbang.setup_transfer ? bitbang.setup_transfer(spi, transfer) : 0)
    return error;
  const int moved = bitbang.txrx_bufs(spi, transfer);
  if (bitbang.set_mosi_idle) bitbang.set_mosi_idle(spi);
  return moved < 0 ? moved : moved == static_cast<int>(transfer->len) ? 0 : -EREMOTEIO;
}

template <bool kBusy>
int mark_busy(spi_controller* host) {
  static_cast<spi_bitbang*>(spi_controller_get_devdata(host))->busy = kBusy;
  return 0;
}

}  // namespace

int spi_bitbang_init(spi_bitbang* bitbang) {
  spi_controller* host = bitbang->ctlr;
  if (!host || host->transfer || host->transfer_one_message) return -EINVAL;
  const bool selects = !host->use_gpio_descriptors || host->flags & SPI_CONTROLLER_GPIO_SS;
  if (selects && !bitbang->chipselect) return -EINVAL;
  mutex_init(&bitbang->lock);
  if (!host->mode_bits) host->mode_bits = SPI_MODE_3 | bitbang->flags;
  host->prepare_transfer_hardware = mark_busy<true>;
  host->unprepare_transfer_hardware = mark_busy<false>;
  host->transfer_one = run_bitbang;
  if (selects)
    host->set_cs = [](spi_device* spi, bool level) {
      bitbang_of(spi).chipselect(spi, level == !!(spi->mode & SPI_CS_HIGH));
    };
  if (bitbang->txrx_bufs) return 0;
  bitbang->txrx_bufs = shift_words;
  if (!host->setup) host->setup = spi_bitbang_setup;
  return 0;
}

int spi_bitbang_start(spi_bitbang* bitbang) {
  if (const int error = spi_bitbang_init(bitbang)) return error;
  const int error = spi_register_controller(bitbang->ctlr);
  // The driver keeps its own reference past spi_bitbang_stop().
  if (!error && !bitbang->ctlr->devm_allocated) spi_controller_get(bitbang->ctlr);
  return error;
}

void spi_bitbang_stop(spi_bitbang* bitbang) { spi_unregister_controller(bitbang->ctlr); }

int spi_bitbang_setup_transfer(spi_device* spi, spi_transfer* transfer) {
  const u8 bits =
      transfer && transfer->bits_per_word ? transfer->bits_per_word : spi->bits_per_word;
  return bits > 32 ? -EINVAL : 0;
}

int spi_bitbang_setup(spi_device* spi) {
  const spi_bitbang& bitbang = bitbang_of(spi);
  if (!bitbang.txrx_word[spi->mode & SPI_MODE_X_MASK]) return -EINVAL;
  return (bitbang.setup_transfer ? bitbang.setup_transfer : spi_bitbang_setup_transfer)(spi,
                                                                                        nullptr);
}

void spi_bitbang_cleanup(spi_device* spi) { kfree(std::exchange(spi->controller_state, nullptr)); }

}  // namespace drydock
