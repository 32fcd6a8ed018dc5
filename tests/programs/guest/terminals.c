#include "show.h"

#include <poll.h>
#include <pty.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <utmp.h>

static int events(int fd)
{
	struct pollfd asked = { fd, POLLIN | POLLOUT };

	poll(&asked, 1, 0);
	return asked.revents;
}

/* Linux passes keys on a moment later. */
static int receives(int fd, const char *expected)
{
	char text[64] = "";

	usleep(50000);
	return read(fd, text, sizeof(text) - 1) >= 0 && !strcmp(text, expected);
}

static void lines(void)
{
	int master, slave;
	struct termios raw;
	char byte;

	SHOW(openpty(&master, &slave, NULL, NULL, NULL));
	SHOW(strcmp(ttyname(slave), "/dev/pts/0"));
	SHOW(write(master, "ab\177c\r", 5));
	SHOW(receives(slave, "ac\n") + receives(master, "ab\b \bc\r\n"));
	SHOW(write(slave, "x\n", 2) + receives(master, "x\r\n"));
	tcgetattr(master, &raw);
	cfmakeraw(&raw);
	SHOW(tcsetattr(slave, TCSANOW, &raw) + write(master, "\3\r", 2) + receives(slave, "\3\r"));
	SHOW(write(slave, "last\n", 5) + close(slave) + receives(master, "last\n"));
	SHOW(events(master));
	SHOW(read(master, &byte, 1));
	SHOW(close(master) + access("/dev/pts/0", F_OK));
}

/* More than it holds goes through, and a writer is not left waiting for a master that has gone. */
static void flow(void)
{
	static char block[100000];
	int master, slave, total = 0, got;

	openpty(&master, &slave, NULL, NULL, NULL);
	if (!fork()) {
		close(master);
		while (write(slave, block, sizeof(block)) > 0)
			;
		_exit(errno);
	}
	while (total < 300000 && (got = read(master, block, 1000)) > 0)
		total += got;
	SHOW(total >= 300000);
	SHOW(close(master) + (wait(&got) > 0) + got);
	SHOW(read(slave, block, 1));
	SHOW(events(slave));
	close(slave);
}

static void leave(int signal)
{
	_exit(signal);
}

/* The wait status of a session's leader, after @key, a new size if it is 1, or a hang-up if 0. */
static int session(char key)
{
	int master, status;
	pid_t child = forkpty(&master, NULL, NULL, NULL);

	if (!child) {
		signal(SIGWINCH, leave);
		write(open("/dev/tty", O_WRONLY), "up", 2);
		pause();
	}
	SHOW(receives(master, "up") + (tcgetpgrp(master) == child));
	if (key == 1)
		ioctl(master, TIOCSWINSZ, &(struct winsize){ 24, 80 });
	else if (key)
		write(master, &key, 1);
	else
		close(master);
	waitpid(child, &status, 0);
	return status;
}

int main(void)
{
	/* Where pseudo-terminals need a file system of their own. */
	if (!mkdir("/dev/pts", 0755))
		mount("devpts", "/dev/pts", "devpts", 0, NULL);
	lines();
	flow();
	SHOW(session('\3'));
	SHOW(session(1));
	SHOW(session(0));
	SHOW(IN_CHILD(setsid(); _exit(open("/dev/tty", O_RDWR) < 0 ? errno : 0)));
	return 0;
}
