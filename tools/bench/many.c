// SPDX-License-Identifier: GPL-2.0-only
// many files|maps ITEMS ROUNDS: looks up that many files in one folder, or maps and touches that
// many separate pages.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { kPage = 4096, kBase = 0x20000000 };

static const char* name_of(int item) {
  static char name[32];
  snprintf(name, sizeof name, "/tmp/file%d", item);
  return name;
}

static int look_up(int items, int rounds) {
  for (int item = 0; item < items; ++item) close(creat(name_of(item), 0600));
  for (int i = 0; i < items * rounds; ++i) {
    if (access(name_of(i % items * 7919 % items), F_OK)) return 1;
  }
  return 0;
}

static int map(int items, int rounds) {
  for (int i = 0; i < items * rounds; ++i) {
    char* page = mmap((char*)kBase + i % items * 7919 % items * 2 * kPage, kPage, PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    if (page == MAP_FAILED) return 1;
    *page = 1;
    if (i % items == items - 1) munmap((char*)kBase, items * 2 * kPage);
  }
  return 0;
}

int main(int argc, char** argv) {
  return argc != 4 || (argv[1][0] == 'f' ? look_up : map)(atoi(argv[2]), atoi(argv[3]));
}
