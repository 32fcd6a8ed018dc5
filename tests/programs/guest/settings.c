#include "show.h"

#include <semaphore.h>
#include <sys/stat.h>
#include <sys/timerfd.h>

static int limit(int resource, rlim_t soft, rlim_t hard)
{
	return setrlimit(resource, &(struct rlimit){ soft, hard });
}

static int descriptors(void)
{
	int last = 0;

	limit(RLIMIT_NOFILE, 20, 20);
	for (int fd; (fd = dup(1)) >= 0;)
		last = fd;
	return errno == EMFILE && dup2(1, 20) < 0 ? last : 0;
}

static void *map(size_t size)
{
	return mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void limits(void)
{
	int fd = memfd_create("sized", 0);
	struct stat status;

	SHOW(limit(RLIMIT_NOFILE, 10, 9));
	SHOW(limit(RLIMIT_CORE, 4096, RLIM_INFINITY) + limit(RLIMIT_CORE, 0, 0));
	SHOW(IN_CHILD(_exit(descriptors())) >> 8);
	SHOW(IN_CHILD(limit(RLIMIT_FSIZE, 3, 3); _exit(write(fd, "abcde", 5))) >> 8);
	SHOW(IN_CHILD(limit(RLIMIT_FSIZE, 3, 3); write(fd, "f", 1)));
	SHOW(IN_CHILD(limit(RLIMIT_FSIZE, 3, 3); ftruncate(fd, 4)));
	SHOW(ftruncate(fd, 1 << 30) + fstat(fd, &status) + status.st_blocks + status.st_nlink);
	SHOW(IN_CHILD(limit(RLIMIT_AS, 64 << 20, 64 << 20);
		      _exit((map(1 << 20) != MAP_FAILED) + (map(64 << 20) == MAP_FAILED))) >>
	     8);
	SHOW(IN_CHILD(limit(RLIMIT_CPU, 0, 5); for (;;)));
	SHOW(setpriority(PRIO_PROCESS, 0, 30));
	SHOW(IN_CHILD(_exit(nice(-5))) >> 8);
}

static int is_confined(void)
{
	char place[16] = "";

	return !chroot("jail") + !chdir("/../../cell") + !access("../../cell", F_OK) +
	       !strcmp(getcwd(place, sizeof(place)), "/cell") + !!access("/proc", F_OK);
}

static void clocks(void)
{
	const time_t day = 1700000000;
	struct timespec soon = { day + 1 };
	struct itimerspec left;
	struct stat status;
	int timer = timerfd_create(CLOCK_REALTIME, 0);
	sem_t never;

	SHOW(clock_settime(CLOCK_MONOTONIC, &soon));
	SHOW(clock_settime(CLOCK_REALTIME, &(struct timespec){ day, 900000000 }));
	SHOW(clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &soon, NULL));
	soon.tv_nsec = 100000000;
	sem_init(&never, 0, 0);
	SHOW(sem_timedwait(&never, &soon));
	SHOW(time(NULL) - day);
	SHOW(fstat(creat("dated", 0600), &status) + status.st_mtime - day);
	timerfd_settime(timer, TFD_TIMER_ABSTIME, &(struct itimerspec){ {}, { day + 10 } }, NULL);
	SHOW(timerfd_gettime(timer, &left) + left.it_value.tv_sec);
	SHOW(clock_gettime(CLOCK_MONOTONIC, &soon) + (soon.tv_sec < 1000));
}

static void program_files(void)
{
	int own = open("program", O_RDONLY), copy = creat("copy", 0700);
	char block[4096];

	SHOW(open("program", O_WRONLY));
	SHOW(truncate("program", 0));
	for (int size; (size = read(own, block, sizeof(block))) > 0;)
		write(copy, block, size);
	SHOW(execl("copy", "copy", "quit", NULL));
	close(copy);
	SHOW(IN_CHILD(execl("copy", "copy", "quit", NULL)) >> 8);
	SHOW(truncate("copy", 0));
}

int main(int count, char **words)
{
	if (count > 1)
		return 7;
	limits();
	SHOW(mkdir("jail", 0700) + mkdir("jail/cell", 0700));
	SHOW(IN_CHILD(_exit(is_confined())) >> 8);
	clocks();
	program_files();
	return 0;
}
