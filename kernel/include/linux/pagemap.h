/* The page cache. Every folio is one page. */
#pragma once

#include "linux/fs.h"

API_BEGIN
struct folio {
	struct page page;
};

static inline struct folio *page_folio(struct page *page) { return (struct folio *)page; }
static inline void *folio_address(const struct folio *folio) { return page_address(&folio->page); }
static inline loff_t page_offset(const struct page *page)
{
	return (loff_t)page->index << PAGE_SHIFT;
}
static inline loff_t folio_pos(const struct folio *folio) { return page_offset(&folio->page); }
static inline void folio_mark_uptodate(struct folio *folio)
{
	folio->page.flags |= BIT(PG_uptodate);
}

void lock_page(struct page *page);
void unlock_page(struct page *page);
static inline void folio_unlock(struct folio *folio) { unlock_page(&folio->page); }
bool set_page_dirty(struct page *page); /* True if it was clean. */

/* The page, up to date and with a reference, or ERR_PTR(). */
struct page *read_mapping_page(struct address_space *mapping, pgoff_t index, struct file *file);
/* Stores every dirty page. */
int filemap_write_and_wait(struct address_space *mapping);
/* Forgets everything from byte @start on, dirty or not. */
void truncate_inode_pages(struct address_space *mapping, loff_t start);
vm_fault_t filemap_fault(struct vm_fault *vmf);
API_END
