/* A program that uses the subsystems' files in /dev, through the C library's own headers. */
#include "show.h"

#include <linux/i2c-dev.h>
#include <linux/i2c.h>
#include <linux/input.h>
#include <linux/rtc.h>
#include <linux/watchdog.h>

#define CHECK(condition) ((condition) || dprintf(1, "line %d: %s (%m)\n", __LINE__, #condition))

static void use_i2c(void) {
  int bus = open("/dev/i2c-1", O_RDWR);
  unsigned long functions = -1;
  __u8 address[] = {0, 8}, bytes[2];
  struct i2c_msg messages[] = {{0x50, 0, 2, address}, {0x50, I2C_M_RD, 2, bytes}};
  struct i2c_rdwr_ioctl_data list = {messages, 2};
  union i2c_smbus_data data;
  struct i2c_smbus_ioctl_data limit = {I2C_SMBUS_READ, 3, I2C_SMBUS_WORD_DATA, &data};

  CHECK(!ioctl(bus, I2C_FUNCS, &functions) && functions & I2C_FUNC_I2C && functions < 1 << 30);
  CHECK(!ioctl(bus, I2C_TIMEOUT, 10) && !ioctl(bus, I2C_RETRIES, 1));
  CHECK(ioctl(bus, I2C_SLAVE, 0x80) == -1 && errno == EINVAL);
  CHECK(!ioctl(bus, I2C_SLAVE, 0x50) && write(bus, "\0\10hi", 4) == 4);
  usleep(10000);
  CHECK(ioctl(bus, I2C_RDWR, &list) == 2 && !memcmp(bytes, "hi", 2));
  CHECK(!ioctl(bus, I2C_SLAVE, 0x48) && !ioctl(bus, I2C_SMBUS, &limit) && data.word == 80);
  CHECK(!ioctl(bus, I2C_SLAVE, 0x10) && read(bus, bytes, 1) == -1 && errno == ENXIO);
}

static void use_watchdog(void) {
  int dog = open("/dev/watchdog", O_WRONLY), seconds = 5;
  struct watchdog_info info;

  CHECK(open("/dev/watchdog0", O_WRONLY) == -1 && errno == EBUSY);
  CHECK(!ioctl(dog, WDIOC_GETSUPPORT, &info) && info.options & WDIOF_SETTIMEOUT);
  CHECK(!ioctl(dog, WDIOC_SETTIMEOUT, &seconds));
  for (int i = 0; i < 3; i++) CHECK(!sleep(4) && !ioctl(dog, WDIOC_KEEPALIVE, 0));
  seconds = 0;
  CHECK(!ioctl(dog, WDIOC_GETTIMEOUT, &seconds) && seconds == 5);
  CHECK(write(dog, "V", 1) == 1 && !close(dog));
}

static void use_button(void) {
  int keys = open("/dev/input/event0", O_RDONLY), version = 0;
  struct input_event events[4];

  CHECK(!ioctl(keys, EVIOCGVERSION, &version) && version == EV_VERSION);
  CHECK(write(open("/sys/kernel/debug/models/keys/button", O_WRONLY), "1", 1) == 1);
  CHECK(read(keys, events, sizeof(events)) == 2 * sizeof(*events));
  CHECK(events[0].code == KEY_ENTER && events[0].value == 1 && events[1].type == EV_SYN);
}

static void use_clock(void) {
  int clock = open("/dev/rtc0", O_RDONLY);
  struct rtc_time time = {58, 59, 23, 28, 1, 124}, alarm = {.tm_sec = 3};
  struct rtc_wkalrm state;
  unsigned long news = -1;

  CHECK(!ioctl(clock, RTC_SET_TIME, &time) && !ioctl(clock, RTC_ALM_SET, &alarm));
  CHECK(!ioctl(clock, RTC_WKALM_RD, &state) && !state.enabled && state.time.tm_mday == 29);
  CHECK(!ioctl(clock, RTC_AIE_ON, 0) && read(clock, &news, sizeof(news)) == sizeof(news));
  CHECK(news == (1 << 8 | RTC_IRQF | RTC_AF));
  CHECK(!ioctl(clock, RTC_RD_TIME, &time) && time.tm_mday == 29 && time.tm_sec == 3);
  time.tm_mday = 30;
  CHECK(ioctl(clock, RTC_SET_TIME, &time) == -1 && errno == EINVAL);
}

int main(int argc, char** argv) {
  if (argc > 1) {
    use_clock();
  } else {
    use_i2c();
    use_watchdog();
    use_button();
  }
  return puts("done") < 0;
}
