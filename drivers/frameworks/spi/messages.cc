// Running messages: checking them, selecting the chip, and mapping buffers for DMA.
#include <bit>

#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/spi/spi.h"
#include "kernel/core/entries.h"
#include "kernel/sched/scheduler.h"
#include "linux/delay.h"
#include "linux/dmaengine.h"
#include "linux/pm_runtime.h"

namespace drydock {
namespace {

constexpr unsigned kDeselectUs = 10;
constexpr unsigned kShortestTimeoutMs = 500;

auto transfers_of(const spi_message& message) {
  return entries<&spi_transfer::transfer_list>(message.transfers);
}

// A mode that allows some number of wires allows fewer too.
bool has_wires(const spi_device& spi, unsigned wires, u32 none, u32 dual, u32 quad, u32 octal) {
  const unsigned most = spi.mode & none    ? 0
                        : spi.mode & octal ? 8
                        : spi.mode & quad  ? 4
                        : spi.mode & dual  ? 2
                                           : 1;
  return std::has_single_bit(wires) && wires <= most;
}

bool complete_and_check(spi_device& spi, spi_transfer& transfer) {
  const spi_controller& host = *spi.controller;
  if (!transfer.bits_per_word) transfer.bits_per_word = spi.bits_per_word;
  if (!transfer.speed_hz) transfer.speed_hz = spi.max_speed_hz;
  if (host.max_speed_hz) transfer.speed_hz = std::min(transfer.speed_hz, host.max_speed_hz);
  if (transfer.tx_buf && !transfer.tx_nbits) transfer.tx_nbits = SPI_NBITS_SINGLE;
  if (transfer.rx_buf && !transfer.rx_nbits) transfer.rx_nbits = SPI_NBITS_SINGLE;
  if (!transfer.word_delay.value) transfer.word_delay = spi.word_delay;
  transfer.effective_speed_hz = 0;
  const bool half_duplex = host.flags & SPI_CONTROLLER_HALF_DUPLEX || spi.mode & SPI_3WIRE;
  if (transfer.tx_buf &&
      ((half_duplex && transfer.rx_buf) || host.flags & SPI_CONTROLLER_NO_TX ||
       !has_wires(spi, transfer.tx_nbits, SPI_NO_TX, SPI_TX_DUAL, SPI_TX_QUAD, SPI_TX_OCTAL)))
    return false;
  if (transfer.rx_buf &&
      (host.flags & SPI_CONTROLLER_NO_RX ||
       !has_wires(spi, transfer.rx_nbits, SPI_NO_RX, SPI_RX_DUAL, SPI_RX_QUAD, SPI_RX_OCTAL)))
    return false;
  return spi_is_bpw_supported(&spi, transfer.bits_per_word) &&
         transfer.len % std::bit_ceil(DIV_ROUND_UP(transfer.bits_per_word, 8U)) == 0 &&
         (!transfer.speed_hz || transfer.speed_hz >= host.min_speed_hz);
}

int accept(spi_device& spi, spi_message& message) {
  const spi_controller& host = *spi.controller;
  if (host.flags & SPI_CONTROLLER_SUSPENDED) return -ESHUTDOWN;
  if (!host.transfer && !host.transfer_one && !host.transfer_one_message) return -ENOTSUPP;
  message.spi = &spi;
  message.frame_length = message.actual_length = 0;
  for (spi_transfer& transfer : transfers_of(message)) {
    if (!complete_and_check(spi, transfer)) return -EINVAL;
    message.frame_length += transfer.len;
  }
  if (list_empty(&message.transfers)) return -EINVAL;
  message.status = -EINPROGRESS;
  return should_fail("an SPI message") ? -EIO : 0;
}

device* mapping_device(const spi_controller& host, dma_chan* channel) {
  return channel            ? dmaengine_get_dma_device(channel)
         : host.dma_map_dev ? host.dma_map_dev
                            : host.dev.parent;
}

int map(const spi_controller& host, dma_chan* channel, sg_table& table, const void* buffer,
        size_t size, dma_data_direction direction) {
  device* dev = mapping_device(host, channel);
  if (WARN(!virt_addr_valid(buffer), "an SPI buffer that goes to DMA is not from kmalloc()"))
    return -EINVAL;
  const size_t piece = std::min<size_t>(dma_get_max_seg_size(dev), host.max_dma_len);
  int error = sg_alloc_table(&table, DIV_ROUND_UP(size, piece), GFP_KERNEL);
  for (size_t i = 0; i < table.orig_nents; ++i)
    sg_set_buf(&table.sgl[i], static_cast<const u8*>(buffer) + i * piece,
               std::min(piece, size - i * piece));
  if (!error) error = dma_map_sgtable(dev, &table, direction, 0);
  if (error) sg_free_table(&table);
  return error;
}

void unmap(spi_controller& host, spi_transfer& transfer) {
  const bool in_place = transfer.tx_buf == transfer.rx_buf;
  if (std::exchange(transfer.rx_sg_mapped, false) && !in_place) {
    dma_unmap_sgtable(mapping_device(host, host.dma_rx), &transfer.rx_sg, DMA_FROM_DEVICE, 0);
    sg_free_table(&transfer.rx_sg);
  }
  if (std::exchange(transfer.tx_sg_mapped, false)) {
    dma_unmap_sgtable(mapping_device(host, host.dma_tx), &transfer.tx_sg,
                      in_place ? DMA_BIDIRECTIONAL : DMA_TO_DEVICE, 0);
    sg_free_table(&transfer.tx_sg);
  }
  transfer.rx_sg = {};
}

int map(spi_controller& host, spi_device& spi, spi_transfer& transfer) {
  if (!host.can_dma || !transfer.len || !host.can_dma(&host, &spi, &transfer)) return 0;
  const bool in_place = transfer.tx_buf == transfer.rx_buf;
  if (transfer.tx_buf) {
    if (const int error = map(host, host.dma_tx, transfer.tx_sg, transfer.tx_buf, transfer.len,
                              in_place ? DMA_BIDIRECTIONAL : DMA_TO_DEVICE))
      return error;
    transfer.tx_sg_mapped = true;
  }
  if (in_place) transfer.rx_sg = transfer.tx_sg;
  const int error =
      transfer.rx_buf && !in_place
          ? map(host, host.dma_rx, transfer.rx_sg, transfer.rx_buf, transfer.len, DMA_FROM_DEVICE)
          : 0;
  transfer.rx_sg_mapped = transfer.rx_buf && !error;
  return error;
}

int run_transfer(spi_controller& host, spi_device& spi, spi_transfer& transfer) {
  if (!transfer.len || (!transfer.tx_buf && !transfer.rx_buf)) return 0;
  reinit_completion(&host.xfer_completion);
  transfer.error = 0;
  int result = map(host, spi, transfer);
  if (!result) result = host.transfer_one(&host, &spi, &transfer);
  if (result > 0 && host.target)
    result = wait_for_completion_interruptible(&host.xfer_completion) ? -EINTR : 0;
  if (result > 0 &&
      !wait_for_completion_timeout(&host.xfer_completion,
                                   msecs_to_jiffies(spi_controller_xfer_timeout(&host, &transfer))))
    result = -ETIMEDOUT;
  if (result >= 0) result = transfer.error & SPI_TRANS_FAIL_IO ? -EIO : 0;
  const bool retries = result && transfer.error & SPI_TRANS_FAIL_NO_START &&
                       (transfer.tx_sg_mapped || transfer.rx_sg_mapped) && !host.fallback;
  // After any other failure DMA may be running, until handle_err() has been called.
  if (!result || retries) unmap(host, transfer);
  host.fallback |= retries;
  return retries ? run_transfer(host, spi, transfer) : result;
}

int run_transfers(spi_controller& host, spi_message& message) {
  spi_device& spi = *message.spi;
  bool stays_selected = false;
  for (spi_transfer& transfer : transfers_of(message)) {
    if ((host.selected == &spi) == transfer.cs_off) select(spi, !transfer.cs_off);
    if ((message.status = run_transfer(host, spi, transfer))) {
      select(spi, false);
      if (host.handle_err) host.handle_err(&host, &message);
      return message.status;
    }
    message.actual_length += transfer.len;
    spi_transfer_delay_exec(&transfer);
    stays_selected = transfer.cs_change;
    if (!transfer.cs_change || spi_transfer_is_last(&host, &transfer)) continue;
    select(spi, false);
    spi_transfer_cs_change_delay_exec(&message, &transfer);
  }
  if (!stays_selected) select(spi, false);
  return 0;
}

int hand_over_message(spi_controller& host, spi_message& message) {
  for (spi_transfer& transfer : transfers_of(message)) {
    if (const int error = map(host, *message.spi, transfer)) return error;
  }
  reinit_completion(&host.cur_msg_completion);
  if (const int error = host.transfer_one_message(&host, &message)) return error;
  wait_for_completion(&host.cur_msg_completion);
  return message.status;
}

int run_with_buffers(spi_controller& host, spi_message& message) {
  const bool must_send = host.flags & SPI_CONTROLLER_MUST_TX && !(message.spi->mode & SPI_3WIRE);
  const bool must_receive = host.flags & SPI_CONTROLLER_MUST_RX && !(message.spi->mode & SPI_3WIRE);
  if (must_send) host.dummy_tx = allocate<u8>(message.frame_length);
  if (must_receive) host.dummy_rx = allocate<u8>(message.frame_length);
  for (spi_transfer& transfer : transfers_of(message)) {
    if (!transfer.tx_buf && transfer.len) transfer.tx_buf = host.dummy_tx;
    if (!transfer.rx_buf && transfer.len) transfer.rx_buf = host.dummy_rx;
  }
  const int error = (must_send && !host.dummy_tx) || (must_receive && !host.dummy_rx) ? -ENOMEM
                    : host.transfer_one_message ? hand_over_message(host, message)
                                                : run_transfers(host, message);
  for (spi_transfer& transfer : transfers_of(message)) {
    unmap(host, transfer);
    if (transfer.tx_buf == host.dummy_tx) transfer.tx_buf = nullptr;
    if (transfer.rx_buf == host.dummy_rx) transfer.rx_buf = nullptr;
  }
  kfree(std::exchange(host.dummy_tx, nullptr));
  kfree(std::exchange(host.dummy_rx, nullptr));
  host.fallback = false;
  return error;
}

// Runs `inner` between a pair of the controller's operations, either of which may be absent.
template <class Operation, class Inner, class... Arguments>
int between(Operation* before, Operation* after, Inner inner, Arguments... arguments) {
  if (const int error = before ? before(arguments...) : 0) return error;
  const int error = inner();
  if (after) after(arguments...);
  return error;
}

int run(spi_controller& host, spi_message& message) {
  const ControllerInUse in_use(host);
  const auto prepared = [&] {
    return between(
        host.prepare_message, host.unprepare_message,
        [&] { return run_with_buffers(host, message); }, &host, &message);
  };
  const auto powered = [&] {
    return between(host.prepare_transfer_hardware, host.unprepare_transfer_hardware, prepared,
                   &host);
  };
  host.cur_msg = &message;
  message.status = in_use.error()
                       ? in_use.error()
                       : between(host.optimize_message, host.unoptimize_message, powered, &message);
  host.cur_msg = nullptr;
  return message.status;
}

void pump(work_struct* work) {
  spi_controller& host = *container_of(work, spi_controller, pump_messages);
  while (!list_empty(&host.queue)) {
    spi_message& message = entry_of<&spi_message::queue>(host.queue.next);
    list_del_init(&message.queue);
    run(host, message);
    const SoftirqsOff must_not_sleep;
    if (message.complete) message.complete(message.context);
  }
}

template <class T>
ssize_t ask(spi_device* spi, u8 command) {
  T answer = 0;
  const int error = spi_write_then_read(spi, &command, 1, &answer, sizeof(answer));
  return error ? error : answer;
}

}  // namespace

ControllerInUse::ControllerInUse(spi_controller& host) : host_(host) {
  mutex_lock(&host.io_mutex);
  error_ = host.auto_runtime_pm ? pm_runtime_resume_and_get(host.dev.parent) : 0;
}

ControllerInUse::~ControllerInUse() {
  if (host_.auto_runtime_pm && !error_) {
    pm_runtime_mark_last_busy(host_.dev.parent);
    pm_runtime_put_autosuspend(host_.dev.parent);
  }
  mutex_unlock(&host_.io_mutex);
}

void init_queue(spi_controller& host) {
  mutex_init(&host.io_mutex);
  mutex_init(&host.bus_lock_mutex);
  INIT_LIST_HEAD(&host.queue);
  INIT_WORK(&host.pump_messages, pump);
  init_completion(&host.cur_msg_completion);
  init_completion(&host.xfer_completion);
}

void select(spi_device& spi, bool active) {
  spi_controller& host = *spi.controller;
  if (active && host.selected && host.selected != &spi) select(*host.selected, false);
  if (active || host.selected == &spi) host.selected = active ? &spi : nullptr;
  const bool times_it = spi.cs_gpiod[0] || !host.set_cs_timing;
  if (times_it && !active) spi_delay_exec(&spi.cs_hold, nullptr);
  if (spi.cs_gpiod[0] && !(spi.mode & SPI_NO_CS)) gpiod_set_value_cansleep(spi.cs_gpiod[0], active);
  if (host.set_cs && (!spi.cs_gpiod[0] || host.flags & SPI_CONTROLLER_GPIO_SS))
    host.set_cs(&spi, active == !!(spi.mode & SPI_CS_HIGH));
  if (times_it) spi_delay_exec(active ? &spi.cs_setup : &spi.cs_inactive, nullptr);
}

int spi_controller_suspend(spi_controller* host) {
  flush_work(&host->pump_messages);
  const MutexLock lock(host->io_mutex);
  host->flags |= SPI_CONTROLLER_SUSPENDED;
  return 0;
}

int spi_controller_resume(spi_controller* host) {
  host->flags &= ~SPI_CONTROLLER_SUSPENDED;
  return 0;
}

int spi_async(spi_device* spi, spi_message* message) {
  spi_controller& host = *spi->controller;
  if (const int error = host.bus_lock_flag ? -EBUSY : accept(*spi, *message)) return error;
  if (host.transfer) return host.transfer(spi, message);
  list_add_tail(&message->queue, &host.queue);
  schedule_work(&host.pump_messages);
  return 0;
}

int spi_sync_locked(spi_device* spi, spi_message* message) {
  spi_controller& host = *spi->controller;
  if (const int error = accept(*spi, *message)) return error;
  flush_work(&host.pump_messages);
  if (!host.transfer) return run(host, *message);
  DECLARE_COMPLETION_ONSTACK(done);
  message->context = &done;
  message->complete = [](void* context) { complete(static_cast<completion*>(context)); };
  if (const int error = host.transfer(spi, message)) return error;
  wait_for_completion(&done);
  return message->status;
}

int spi_sync(spi_device* spi, spi_message* message) {
  const MutexLock lock(spi->controller->bus_lock_mutex);
  return spi_sync_locked(spi, message);
}

int spi_bus_lock(spi_controller* host) {
  mutex_lock(&host->bus_lock_mutex);
  host->bus_lock_flag = true;
  return 0;
}

int spi_bus_unlock(spi_controller* host) {
  host->bus_lock_flag = false;
  mutex_unlock(&host->bus_lock_mutex);
  return 0;
}

void spi_message_init_with_transfers(spi_message* message, spi_transfer* transfers,
                                     unsigned count) {
  *message = {LIST_HEAD_INIT(message->transfers)};
  for (spi_transfer& transfer : std::span(transfers, count))
    spi_message_add_tail(&transfer, message);
}

int spi_sync_transfer(spi_device* spi, spi_transfer* transfers, unsigned count) {
  spi_message message{};
  spi_message_init_with_transfers(&message, transfers, count);
  return spi_sync(spi, &message);
}

int spi_write(spi_device* spi, const void* bytes, size_t size) {
  spi_transfer only{.tx_buf = bytes, .len = static_cast<unsigned>(size)};
  return spi_sync_transfer(spi, &only, 1);
}

int spi_read(spi_device* spi, void* bytes, size_t size) {
  spi_transfer only{.rx_buf = bytes, .len = static_cast<unsigned>(size)};
  return spi_sync_transfer(spi, &only, 1);
}

int spi_write_then_read(spi_device* spi, const void* out, unsigned out_size, void* in,
                        unsigned in_size) {
  const size_t in_start = ALIGN(size_t{out_size}, ARCH_KMALLOC_MINALIGN);
  u8* buffer = allocate<u8>(in_start + in_size);
  if (!buffer) return -ENOMEM;
  if (out_size) linux_memcpy(buffer, out, out_size);
  spi_transfer both[] = {{.tx_buf = buffer, .len = out_size},
                         {.rx_buf = buffer + in_start, .len = in_size}};
  const int error = spi_sync_transfer(spi, both + !out_size, (out_size != 0) + (in_size != 0));
  if (!error && in_size) linux_memcpy(in, buffer + in_start, in_size);
  kfree(buffer);
  return error;
}

ssize_t spi_w8r8(spi_device* spi, u8 command) { return ask<u8>(spi, command); }
ssize_t spi_w8r16(spi_device* spi, u8 command) { return ask<u16>(spi, command); }

ssize_t spi_w8r16be(spi_device* spi, u8 command) {
  const ssize_t word = spi_w8r16(spi, command);
  return word < 0 ? word : swab16(word);
}

int spi_delay_to_ns(spi_delay* delay, spi_transfer* transfer) {
  if (!delay->value || delay->unit == SPI_DELAY_UNIT_NSECS) return delay->value;
  if (delay->unit == SPI_DELAY_UNIT_USECS) return delay->value * NSEC_PER_USEC;
  const u32 hertz = !transfer                      ? 0
                    : transfer->effective_speed_hz ? transfer->effective_speed_hz
                                                   : transfer->speed_hz / 2;
  return delay->unit == SPI_DELAY_UNIT_SCK && hertz
             ? static_cast<int>(delay->value * DIV_ROUND_UP(NSEC_PER_SEC, hertz))
             : -EINVAL;
}

int spi_delay_exec(spi_delay* delay, spi_transfer* transfer) {
  might_sleep();
  const int ns = spi_delay_to_ns(delay, transfer);
  if (ns > 0) ns <= NSEC_PER_USEC ? ndelay(ns) : fsleep(DIV_ROUND_UP(ns, NSEC_PER_USEC));
  return std::min(ns, 0);
}

void spi_transfer_cs_change_delay_exec(spi_message* /*message*/, spi_transfer* transfer) {
  spi_delay& delay = transfer->cs_change_delay;
  if ((!delay.value && delay.unit == SPI_DELAY_UNIT_USECS) || spi_delay_exec(&delay, transfer))
    udelay(kDeselectUs);
}

unsigned spi_controller_xfer_timeout(spi_controller* /*host*/, spi_transfer* transfer) {
  const u64 twice_its_time =
      2 * 8 * u64{transfer->len} * MSEC_PER_SEC / std::max(transfer->speed_hz, 1U);
  return std::clamp<u64>(twice_its_time, kShortestTimeoutMs, INT_MAX);
}

}  // namespace drydock
