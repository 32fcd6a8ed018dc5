// SPDX-License-Identifier: GPL-2.0-only
/* Talks to a chip on each of the default board's buses, so that their controllers have work. */

#include <linux/i2c.h>
#include <linux/module.h>
#include <linux/spi/spi.h>

/* One read that fits the controller's FIFO, and one that is worth a DMA transfer. */
static int eeprom_probe(struct spi_device* spi) {
  static const u8 read[] = {3, 0, 0};
  u8 bytes[256];

  return spi_write_then_read(spi, read, sizeof(read), bytes, 4)
             ?: spi_write_then_read(spi, read, sizeof(read), bytes, sizeof(bytes));
}

static int sensor_probe(struct i2c_client* client) {
  struct i2c_msg to_nobody = {.addr = 0x21};

  if (i2c_transfer(client->adapter, &to_nobody, 1) != -ENXIO) return -EIO;
  return min(i2c_smbus_read_byte(client), 0) ?: min(i2c_smbus_read_word_data(client, 0), 0);
}

static const struct spi_device_id eeprom_ids[] = {{"at25"}, {}};
static struct spi_driver eeprom_driver = {
    .driver.name = "eeprom_user",
    .id_table = eeprom_ids,
    .probe = eeprom_probe,
};

static const struct i2c_device_id sensor_ids[] = {{"lm75"}, {}};
static struct i2c_driver sensor_driver = {
    .driver.name = "sensor_user",
    .id_table = sensor_ids,
    .probe = sensor_probe,
};

static int __init bus_user_init(void) {
  int err = spi_register_driver(&eeprom_driver);

  if (err) return err;

  err = i2c_add_driver(&sensor_driver);
  if (err) spi_unregister_driver(&eeprom_driver);
  return err;
}
module_init(bus_user_init);

static void __exit bus_user_exit(void) {
  i2c_del_driver(&sensor_driver);
  spi_unregister_driver(&eeprom_driver);
}
module_exit(bus_user_exit);

MODULE_LICENSE("GPL");
