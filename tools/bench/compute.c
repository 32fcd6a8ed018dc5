// Compute-bound work of three kinds: calls through pointers, strided stores, and integer
// arithmetic.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kKeys = 200000, kSieve = 4000000, kSide = 200, kRounds = 12 };

static uint32_t keys[kKeys], left[kSide][kSide], right[kSide][kSide], product[kSide][kSide];
static char composite[kSieve];

static uint32_t next(void) {
  static uint32_t state = 1;
  return state = state * 1664525 + 1013904223;
}

static int compare(const void* a, const void* b) {
  return (*(const uint32_t*)a > *(const uint32_t*)b) - (*(const uint32_t*)a < *(const uint32_t*)b);
}

static uint32_t sort(void) {
  for (int i = 0; i < kKeys; i++) keys[i] = next();
  qsort(keys, kKeys, sizeof keys[0], compare);
  return keys[kKeys / 2];
}

static uint32_t sieve(void) {
  uint32_t primes = 0;
  memset(composite, 0, sizeof composite);
  for (int i = 2; i < kSieve; i++) {
    if (composite[i]) continue;
    primes++;
    for (int multiple = 2 * i; multiple < kSieve; multiple += i) composite[multiple] = 1;
  }
  return primes;
}

static uint32_t multiply(void) {
  for (int i = 0; i < kSide; i++) {
    for (int j = 0; j < kSide; j++) left[i][j] = right[j][i] = next() ^ product[i][j];
  }
  for (int i = 0; i < kSide; i++) {
    for (int j = 0; j < kSide; j++) {
      for (int k = 0; k < kSide; k++) product[i][j] += left[i][k] * right[k][j];
    }
  }
  return product[kSide / 2][kSide / 3];
}

int main(void) {
  uint32_t sum = 0;
  for (int round = 0; round < kRounds; round++) {
    sum += sort();
    sum += sieve();
    sum += multiply();
  }
  printf("%u\n", sum);
  return 0;
}
