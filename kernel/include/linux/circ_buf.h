/* How full a ring is. Its size is a power of two, and one place always stays empty. */
#pragma once

#define CIRC_CNT(head, tail, size)   (((head) - (tail)) & ((size) - 1))
#define CIRC_SPACE(head, tail, size) ((size) - 1 - CIRC_CNT(head, tail, size))
