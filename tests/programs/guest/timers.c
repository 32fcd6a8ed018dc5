#include "show.h"

#include <poll.h>
#include <semaphore.h>
#include <stdint.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>

#define MS 1000000

static sem_t called;

static void descriptors(void)
{
	int fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK);
	struct itimerspec setting;
	uint64_t count = 0;

	SHOW(read(fd, &count, sizeof(count)));
	SHOW(write(fd, &count, sizeof(count)));
	SHOW(timerfd_settime(fd, 0, &(struct itimerspec){ { 7 }, { 0, 20 * MS } }, NULL));
	SHOW(poll(&(struct pollfd){ fd, POLLIN | POLLOUT }, 1, -1));
	SHOW(read(fd, &count, sizeof(count)) + count);
	SHOW(timerfd_gettime(fd, &setting) + setting.it_interval.tv_sec * 10 +
	     setting.it_value.tv_sec);
	/* The periods that ended before it was set count too. */
	clock_gettime(CLOCK_MONOTONIC, &setting.it_value);
	setting.it_interval = (struct timespec){ 0, 400 * MS };
	setting.it_value.tv_sec--;
	SHOW(timerfd_settime(fd, TFD_TIMER_ABSTIME, &setting, NULL) + usleep(1000));
	SHOW(read(fd, &count, sizeof(count)) + count);
	SHOW(timerfd_gettime(1, &setting));
	SHOW(close(fd));
}

static void call(union sigval value)
{
	sem_post(value.sival_ptr);
}

static void signals(void)
{
	struct sigevent event = { { 42 }, SIGRTMIN, SIGEV_SIGNAL };
	struct itimerspec left;
	siginfo_t info;
	timer_t timer;
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGRTMIN);
	sigprocmask(SIG_BLOCK, &set, NULL);
	SHOW(timer_create(CLOCK_MONOTONIC, &event, &timer));
	SHOW(timer_settime(timer, 0, &(struct itimerspec){ { 0, 400 * MS }, { 0, MS } }, NULL) +
	     sleep(1));
	SHOW(sigwaitinfo(&set, &info) == SIGRTMIN && info.si_code == SI_TIMER);
	SHOW(info.si_value.sival_int * 100 + info.si_overrun * 10 + timer_getoverrun(timer));
	SHOW(sigtimedwait(&set, &info, &(struct timespec){}));
	SHOW(IN_CHILD(_exit(timer_gettime(timer, &left) ? errno : 0)));
	SHOW(timer_delete(timer));
	SHOW(timer_delete(timer));
	SHOW(IN_CHILD(timer_create(CLOCK_REALTIME, NULL, &timer);
		      timer_settime(timer, 0, &(struct itimerspec){ {}, { 0, MS } }, NULL);
		      pause()));

	event = (struct sigevent){ { .sival_ptr = &called }, 0, SIGEV_THREAD };
	event.sigev_notify_function = call;
	SHOW(sem_init(&called, 0, 0) + timer_create(CLOCK_MONOTONIC, &event, &timer));
	SHOW(timer_settime(timer, 0, &(struct itimerspec){ {}, { 0, MS } }, NULL) +
	     sem_wait(&called));
}

static void signal_files(void)
{
	struct signalfd_siginfo taken[3];
	sigset_t set;
	int fd;

	sigemptyset(&set);
	sigaddset(&set, SIGALRM);
	sigaddset(&set, SIGCHLD);
	sigaddset(&set, SIGRTMIN);
	sigprocmask(SIG_BLOCK, &set, NULL);
	fd = signalfd(-1, &set, 0);
	ualarm(10000, 0);
	SHOW(poll(&(struct pollfd){ fd, POLLIN }, 1, -1));
	SHOW(read(fd, taken, 127));
	SHOW(read(fd, taken, sizeof(taken)));
	SHOW(taken[0].ssi_signo);
	IN_CHILD(_exit(9));
	sigqueue(getpid(), SIGRTMIN, (union sigval){ 42 });
	SHOW(read(fd, taken, sizeof(taken)));
	SHOW(taken[0].ssi_status * 100 + taken[1].ssi_int + (taken[1].ssi_pid != getpid()));
	fcntl(fd, F_SETFL, O_NONBLOCK);
	SHOW(read(fd, taken, sizeof(taken)));
	SHOW(signalfd(1, &set, 0));
}

int main(void)
{
	IN_CHILD(signal_files());
	descriptors();
	signals();
	return 0;
}
