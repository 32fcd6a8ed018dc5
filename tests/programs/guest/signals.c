#include "show.h"

#include <poll.h>
#include <setjmp.h>
#include <sys/time.h>

static volatile int count, last_code, last_value, ends[2];
static char other_stack[1 << 16];
static sigjmp_buf escape;

static void note(int signal, siginfo_t *info, void *context)
{
	volatile double clobber = signal;

	clobber = clobber * clobber / 3;
	count++;
	last_code = info->si_code;
	last_value = signal == SIGCHLD ? info->si_status : info->si_value.sival_int;
}

static void fill_pipe(int signal)
{
	count += write(ends[1], "x", 1);
}

static void leave(int signal)
{
	char local;

	siglongjmp(escape, &local > other_stack && &local < other_stack + sizeof(other_stack) ?
				   signal :
				   -2);
}

static void handle(int signal, void *handler, int flags)
{
	struct sigaction action = { .sa_handler = handler, .sa_flags = flags };

	sigaction(signal, &action, NULL);
	count = 0;
}

static void ring_in(long us, long interval)
{
	setitimer(ITIMER_REAL, &(struct itimerval){ { 0, interval }, { 0, us } }, NULL);
}

static void masks(void)
{
	sigset_t set, pending, none;
	siginfo_t info;

	handle(SIGUSR1, note, SA_SIGINFO);
	handle(SIGRTMIN, note, SA_SIGINFO);
	sigemptyset(&none);
	sigfillset(&set);
	sigprocmask(SIG_BLOCK, &set, NULL);
	for (int i = 0; i < 3; i++) {
		kill(getpid(), SIGUSR1);
		sigqueue(getpid(), SIGRTMIN, (union sigval){ 40 + i });
	}
	sigpending(&pending);
	SHOW(sigismember(&pending, SIGUSR1) * 10 + count);
	SHOW(sigsuspend(&none));
	sigprocmask(SIG_UNBLOCK, &set, &pending);
	SHOW(sigismember(&pending, SIGUSR2) * 1000 + count * 100);
	sigprocmask(SIG_BLOCK, &set, NULL);
	sigqueue(getpid(), SIGUSR2, (union sigval){ 77 });
	SHOW(sigwaitinfo(&set, &info));
	SHOW(info.si_value.sival_int + (info.si_pid == getpid()));
	SHOW(sigtimedwait(&set, &info, &(struct timespec){ 0, 1000 }));
	sigprocmask(SIG_UNBLOCK, &set, NULL);
}

static void interruptions(void)
{
	struct timespec left;
	double sum = 0;
	long turns = 0;
	char byte;

	SHOW(pipe((int *)ends));
	handle(SIGALRM, fill_pipe, SA_RESTART);
	ring_in(100000, 0);
	SHOW(read(ends[0], &byte, 1));
	handle(SIGALRM, note, SA_SIGINFO);
	ring_in(100000, 0);
	SHOW(read(ends[0], &byte, 1));
	handle(SIGALRM, note, SA_SIGINFO | SA_RESTART);
	ring_in(100000, 0);
	SHOW(poll(NULL, 0, -1));
	ring_in(100000, 0);
	SHOW(nanosleep(&(struct timespec){ 5 }, &left));
	SHOW(left.tv_sec);
	/* A loop that makes no calls is interrupted, and keeps its registers. */
	ring_in(2000, 2000);
	for (count = 0; count < 5; turns++)
		sum += 0.5;
	ring_in(0, 0);
	SHOW(sum * 2 == turns);
	close(ends[0]);
	SHOW(IN_CHILD(count = write(ends[1], "x", 1)));
	signal(SIGPIPE, SIG_IGN);
	SHOW(write(ends[1], "x", 1));
}

static void children(void)
{
	int status;
	pid_t child = fork();

	while (!child)
		pause();
	kill(child, SIGSTOP);
	SHOW(waitpid(child, &status, WUNTRACED) == child ? status : 0);
	kill(child, SIGCONT);
	SHOW(waitpid(child, &status, WCONTINUED) == child ? status : 0);
	SHOW(waitpid(child, &status, WNOHANG));
	handle(SIGCHLD, note, SA_SIGINFO | SA_RESTART);
	kill(child, SIGTERM);
	SHOW(wait(&status) == child ? status : 0);
	SHOW(last_code * 100 + last_value);
	SHOW(wait(&status));
	SHOW(IN_CHILD(abort()));
	SHOW(IN_CHILD(handle(SIGUSR1, note, SA_SIGINFO | SA_RESETHAND); raise(SIGUSR1);
		      raise(SIGUSR1)));
	SHOW(IN_CHILD(__asm__ volatile("udf #0")));
}

int main(void)
{
	masks();
	interruptions();
	children();
	sigaltstack(&(stack_t){ other_stack, 0, sizeof(other_stack) }, NULL);
	handle(SIGSEGV, leave, SA_ONSTACK);
	int caught = sigsetjmp(escape, 1);

	if (!caught)
		*(volatile int *)(long)count = 0;
	SHOW(caught);
	SHOW((long)signal(SIGKILL, leave));
	return 0;
}
