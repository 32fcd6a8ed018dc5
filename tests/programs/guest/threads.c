/* Linked dynamically. */
#include "show.h"

#include <dlfcn.h>
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/syscall.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t start;
static volatile long locked_total;
static atomic_long atomic_total;
static atomic_int flag;
static __thread long own;
static sem_t ready;

static void *work(void *number)
{
	char *block = malloc(200000);

	memset(block, 1, 200000);
	pthread_barrier_wait(&start);
	for (int i = 0; i < 60000; i++) {
		pthread_mutex_lock(&lock);
		locked_total++;
		pthread_mutex_unlock(&lock);
		atomic_total++;
		own += (long)number;
	}
	block = realloc(block, 2000000);
	own += block[199999];
	free(block);
	return (void *)own;
}

static void *raise_flag(void *unused)
{
	flag = 1;
	return NULL;
}

static void note_thread(int signal)
{
	own = signal;
}

static void *wait_for_signal(void *unused)
{
	sem_post(&ready);
	while (!own)
		usleep(1000);
	return (void *)own;
}

static void *wait_for_ever(void *unused)
{
	for (;;)
		pause();
	return NULL;
}

static void *end_all(void *unused)
{
	exit(3);
}

static int words[2];

static void *wait_on_first_word(void *unused)
{
	return (void *)syscall(SYS_futex, &words[0], FUTEX_WAIT, 0, NULL);
}

static long finish(pthread_t thread)
{
	void *result;

	pthread_join(thread, &result);
	return (long)result;
}

static pthread_t begin(void *(*function)(void *), long argument)
{
	pthread_t thread;

	pthread_create(&thread, NULL, function, (void *)argument);
	return thread;
}

int main(int count, char **arguments)
{
	if (count > 1)
		return 4;
	void *library = dlopen("libm.so.6", RTLD_NOW);
	double (*cube_root)(double) = dlsym(library, "cbrt");
	struct timespec deadline;

	SHOW(cube_root(1e9) + 0.5);
	SHOW(dlclose(library));
	SHOW(!dlopen("absent.so", RTLD_NOW));

	pthread_barrier_init(&start, NULL, 3);
	pthread_t workers[] = { begin(work, 1), begin(work, 2), begin(work, 3) };

	for (int i = 0; i < 3; i++)
		SHOW(finish(workers[i]));
	SHOW(locked_total + atomic_total + own);

	/* Only preemption can end this loop. */
	pthread_t thread = begin(raise_flag, 0);

	while (!flag)
		;
	finish(thread);

	signal(SIGUSR1, note_thread);
	thread = begin(wait_for_signal, 0);
	sem_wait(&ready);
	pthread_kill(thread, SIGUSR1);
	SHOW(finish(thread) * 100 + own);

	thread = begin(wait_for_ever, 0);
	usleep(10000);
	SHOW(pthread_cancel(thread) + (finish(thread) == (long)PTHREAD_CANCELED));

	thread = begin(wait_on_first_word, 0);
	while (!syscall(SYS_futex, &words[0], FUTEX_CMP_REQUEUE, 0, 1L, &words[1], 0))
		usleep(1000);
	SHOW(syscall(SYS_futex, &words[0], FUTEX_WAKE, 1) * 10 +
	     syscall(SYS_futex, &words[1], FUTEX_WAKE, 1));
	SHOW(finish(thread));

	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_sec++;
	pthread_mutex_lock(&lock);
	SHOW(pthread_cond_timedwait(&changed, &lock, &deadline));
	SHOW(IN_CHILD(begin(end_all, 0); pause()));
	SHOW(IN_CHILD(begin(wait_for_ever, 0); execl("/proc/self/exe", "", "again", NULL)));
	return 0;
}
