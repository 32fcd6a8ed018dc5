#include "show.h"

#include <sys/file.h>

static int lock(int fd, int command, int type, off_t start, off_t length)
{
	return fcntl(fd, command, &(struct flock){ type, SEEK_SET, start, length });
}

/* What would stop another process from writing there: its type, start and length, as digits. */
static long long obstacle(int fd, off_t start, off_t length)
{
	struct flock asked = { F_WRLCK, SEEK_SET, start, length };

	fcntl(fd, F_OFD_GETLK, &asked);
	return asked.l_type == F_UNLCK ?
		       0 :
		       (asked.l_type + 1) * 1000000 + asked.l_start * 1000 + asked.l_len;
}

static void ranges(void)
{
	int fd = open("ranges", O_RDWR | O_CREAT, 0600), other = open("ranges", O_RDONLY), status;

	SHOW(lock(fd, F_SETLK, F_WRLCK, 10, 10) + lock(fd, F_SETLK, F_WRLCK, 30, -10));
	SHOW(obstacle(other, 0, 0));
	SHOW(lock(fd, F_SETLK, F_RDLCK, 15, 2) + lock(fd, F_SETLK, F_UNLCK, 17, 3));
	SHOW(obstacle(other, 0, 11));
	SHOW(obstacle(other, 16, 1));
	SHOW(obstacle(other, 17, 3));
	SHOW(obstacle(other, 29, 0));
	SHOW(IN_CHILD(_exit(lock(fd, F_SETLK, F_RDLCK, 15, 5))));
	SHOW(IN_CHILD(_exit(lock(fd, F_SETLK, F_RDLCK, 14, 5) ? errno : 0)));
	SHOW(lock(other, F_SETLK, F_WRLCK, 0, 1));
	SHOW(lock(fd, F_SETLK, F_WRLCK, 1, -2));
	if (!fork())
		_exit(lock(fd, F_SETLKW, F_WRLCK, 0, 0));
	SHOW(usleep(50000) + waitpid(-1, &status, WNOHANG));
	/* Closing any descriptor of the file drops the process's locks, but not an open file's. */
	close(other);
	SHOW(wait(&status) > 0 ? status : -2);
	other = open("ranges", O_RDONLY);
	SHOW(lock(fd, F_OFD_SETLK, F_WRLCK, 5, 0) + close(dup(fd)));
	SHOW(obstacle(other, 0, 0));
	SHOW(close(fd) + obstacle(other, 0, 0));
}

static void whole_files(void)
{
	int one = open("whole", O_RDWR | O_CREAT, 0600), other = open("whole", O_RDONLY),
	    copy = dup(one);

	SHOW(flock(one, LOCK_SH) + flock(other, LOCK_SH) + lock(one, F_SETLK, F_WRLCK, 0, 0));
	SHOW(flock(one, LOCK_EX | LOCK_NB));
	SHOW(flock(other, LOCK_UN) + flock(one, LOCK_EX) + close(one));
	SHOW(flock(other, LOCK_SH | LOCK_NB));
	SHOW(IN_CHILD(ualarm(10000, 0); flock(other, LOCK_SH)));
	SHOW(close(copy) + flock(other, LOCK_EX | LOCK_NB));
	SHOW(flock(other, LOCK_SH | LOCK_EX));
}

static void deadlock(void)
{
	int fd = open("crossed", O_RDWR | O_CREAT, 0600), status;

	lock(fd, F_SETLK, F_WRLCK, 0, 1);
	if (!fork())
		_exit(lock(fd, F_SETLK, F_WRLCK, 1, 1) || lock(fd, F_SETLKW, F_WRLCK, 0, 1));
	usleep(50000);
	SHOW(lock(fd, F_SETLKW, F_WRLCK, 1, 1));
	close(fd);
	SHOW(wait(&status) > 0 ? status : -2);
}

int main(void)
{
	ranges();
	deadlock();
	whole_files();
	return 0;
}
