/* One request to a block device: a run of sectors, and the pieces of memory that it moves. */
#pragma once

#include "linux/fs.h"

#define SECTOR_SHIFT	   9
#define SECTOR_SIZE	   (1 << SECTOR_SHIFT)
#define PAGE_SECTORS_SHIFT (PAGE_SHIFT - SECTOR_SHIFT)
#define PAGE_SECTORS	   (1 << PAGE_SECTORS_SHIFT)

#define REQ_OP_MASK 0xffU
#define REQ_NOWAIT  (1U << 21)

#define BLK_STS_OK    0
#define BLK_STS_IOERR 10
#define BLK_STS_AGAIN 12

API_BEGIN
typedef u32 blk_opf_t;
typedef u8 blk_status_t;
enum req_op { REQ_OP_READ, REQ_OP_WRITE, REQ_OP_FLUSH, REQ_OP_DISCARD };

struct bio_vec {
	struct page *bv_page;
	unsigned int bv_len, bv_offset; /* Within that one page. */
};

struct bvec_iter {
	sector_t bi_sector;
	unsigned int bi_size, bi_idx;
};

struct bio {
	struct block_device *bi_bdev;
	blk_opf_t bi_opf;
	blk_status_t bi_status;
	struct bvec_iter bi_iter;
	struct bio_vec *bi_io_vec;
	void (*bi_end_io)(struct bio *bio);
	void *bi_private;
};

/* A driver sees sectors of the whole disk, whichever partition was asked. */
void submit_bio(struct bio *bio);
int submit_bio_wait(struct bio *bio); /* 0 or -EIO. */

/* The driver calls one of these once for each bio, in any context. */
static inline void bio_endio(struct bio *bio)
{
	if (bio->bi_end_io)
		bio->bi_end_io(bio);
}

static inline void bio_io_error(struct bio *bio)
{
	bio->bi_status = BLK_STS_IOERR;
	bio_endio(bio);
}

static inline void bio_wouldblock_error(struct bio *bio)
{
	bio->bi_status = BLK_STS_AGAIN;
	bio_endio(bio);
}

static inline bool op_is_write(blk_opf_t opf) { return opf & 1; }
static inline bool op_is_discard(blk_opf_t opf) { return (opf & REQ_OP_MASK) == REQ_OP_DISCARD; }
API_END

#define bio_op(bio) ((enum req_op)((bio)->bi_opf & REQ_OP_MASK))
#define bio_for_each_segment(vec, bio, iter)                                                   \
	for ((iter) = (bio)->bi_iter;                                                          \
	     (iter).bi_size && ((vec) = (bio)->bi_io_vec[(iter).bi_idx], true);                \
	     (iter).bi_sector += (vec).bv_len >> SECTOR_SHIFT, (iter).bi_size -= (vec).bv_len, \
	    (iter).bi_idx++)
