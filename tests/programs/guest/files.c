#include "show.h"

#include <dirent.h>
#include <poll.h>
#include <spawn.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/uio.h>

static void names(void)
{
	struct stat status;
	char text[16] = "";

	SHOW(mkdir("dir", 0777));
	int dir = open("dir", O_RDONLY | O_DIRECTORY),
	    fd = openat(dir, "file", O_RDWR | O_CREAT | O_EXCL, 0666);

	SHOW(writev(fd, (struct iovec[]){ { "ab", 2 }, { "cde", 3 } }, 2));
	SHOW(pwrite(fd, "z", 1, 5000000000LL) + lseek(fd, 0, SEEK_CUR));
	SHOW(fstatat(dir, "file", &status, 0) + status.st_size);
	SHOW(fchmod(fd, 0640) + futimens(fd, (struct timespec[]){ { 1 }, { 1234, 5 } }));
	SHOW(fstat(fd, &status) + status.st_mode * 10000LL + status.st_mtime);
	SHOW(symlinkat("file", dir, "link") + readlink("dir/link", text, 3));
	SHOW(open("dir/link", O_RDONLY | O_NOFOLLOW));
	SHOW(open("dir/file", O_RDONLY | O_DIRECTORY));
	SHOW(access("dir/file", X_OK));
	SHOW(renameat2(dir, "link", dir, "file", RENAME_NOREPLACE));
	SHOW(rmdir("dir"));
	for (int i = 0; i < 2000; i++) {
		snprintf(text, sizeof(text), "n%d", i);
		mknodat(dir, text, S_IFREG, 0);
	}
	/* More than one call's worth, removed while they are read. */
	DIR *listing = fdopendir(dir);
	int removed = 0;

	for (struct dirent *entry; (entry = readdir(listing));)
		removed += !unlinkat(dir, entry->d_name, 0);
	SHOW(removed);
	SHOW(rmdir("dir"));
}

static void descriptor_links(void)
{
	int ends[2], gone = open("gone", O_RDWR | O_CREAT, 0600);
	struct stat status;
	char text[8];

	SHOW(symlink("gone", "soft") +
	     linkat(AT_FDCWD, "soft", AT_FDCWD, "hard", AT_SYMLINK_FOLLOW));
	SHOW(lstat("hard", &status) + S_ISREG(status.st_mode));
	SHOW(pipe(ends) + dup2(ends[1], 40) + dup2(gone, 41) + write(gone, "abc", 3) +
	     unlink("gone"));
	SHOW(write(open("/proc/self/fd/40", O_WRONLY | O_CREAT | O_TRUNC, 0600), "ab", 2));
	SHOW(read(ends[0], text, sizeof(text)));
	SHOW(read(open("/proc/self/fd/41", O_RDONLY), text, sizeof(text)));
	SHOW(posix_fallocate(gone, 0, 10000) + lseek(gone, 0, SEEK_END));
}

static void waits(void)
{
	struct epoll_event event = { EPOLLIN | EPOLLET, { .u64 = 1ULL << 40 } }, found[2];
	int ends[2], epoll = epoll_create1(0), counter = eventfd(0, EFD_NONBLOCK), size;
	struct timeval timeout = { 0, 20000 };
	eventfd_t value;
	fd_set set;

	SHOW(pipe2(ends, O_NONBLOCK));
	SHOW(read(ends[0], &size, 1));
	FD_ZERO(&set);
	FD_SET(ends[0], &set);
	SHOW(select(ends[0] + 1, &set, NULL, NULL, &timeout) + timeout.tv_usec);
	SHOW(epoll_ctl(epoll, EPOLL_CTL_ADD, ends[0], &event));
	SHOW(epoll_ctl(epoll, EPOLL_CTL_ADD, ends[0], &event));
	if (!fork())
		_exit(usleep(20000) + write(ends[1], "abc", 3));
	SHOW(epoll_wait(epoll, found, 2, -1) + found[0].data.u64);
	SHOW(wait(&size) > 0 ? size : 0);
	SHOW(epoll_wait(epoll, found, 2, 1));
	SHOW(ioctl(ends[0], FIONREAD, &size) + size);
	event.events = EPOLLIN;
	SHOW(epoll_ctl(epoll, EPOLL_CTL_ADD, counter, &event) + eventfd_write(counter, 2) +
	     eventfd_write(counter, 3));
	SHOW(epoll_wait(epoll, found, 2, 0) + epoll_wait(epoll, found, 2, 0));
	SHOW(eventfd_read(counter, &value) + value);
	eventfd_write(counter, 1);
	close(counter);
	SHOW(epoll_wait(epoll, found, 2, 0));
	close(ends[1]);
	struct pollfd polled[] = { { ends[0], POLLIN }, { counter, POLLIN } };

	SHOW(poll(polled, 2, -1) * 10000 + polled[0].revents * 100 + polled[1].revents);
	SHOW(mkfifo("fifo", 0600));
	SHOW(open("fifo", O_WRONLY | O_NONBLOCK));
	if (!fork())
		_exit(write(open("fifo", O_WRONLY), "hello", 5));
	SHOW(read(open("fifo", O_RDONLY), found, sizeof(found)));
	wait(NULL);
}

int main(int count, char **arguments)
{
	int status, kept = dup2(1, 30), closed = fcntl(1, F_DUPFD_CLOEXEC, 31);
	pid_t child;

	if (count > 1) {
		dprintf(1, "%s, %s\n", arguments[1], getenv("NAME"));
		SHOW(fcntl(30, F_GETFD));
		SHOW(fcntl(31, F_GETFD));
		return atoi(arguments[1]);
	}
	names();
	descriptor_links();
	waits();
	SHOW(kept + closed);
	posix_spawn(&child, "/proc/self/exe", NULL, NULL, (char *[]){ "", "7", NULL },
		    (char *[]){ "NAME=value", NULL });
	SHOW(wait(&status) == child ? status : 0);
	SHOW(posix_spawn(&child, "absent", NULL, NULL, arguments, NULL));
	SHOW(execv("fifo", arguments));
	SHOW(syscall(999));
	return 0;
}
