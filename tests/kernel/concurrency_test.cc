// Tasks, locks, interrupts, timers and deferred work.
#include "kernel/core/machine.h"
#include "kernel/sched/scheduler.h"
#include "kernel/time/time.h"
#include "linux/completion.h"
#include "linux/delay.h"
#include "linux/irq.h"
#include "linux/kthread.h"
#include "tools/testing/board.h"

namespace drydock::test {
namespace {

std::string trail;

task_struct* spawn(std::function<void()> body) {
  task_struct* task = create_task("test", std::move(body));
  wake_up_process(task);
  return task;
}

// No device uses this interrupt, so the test raises it at the GIC.
constexpr unsigned kSpareIrq = 150;

void raise_spare_irq() {
  void* pending = ioremap(0x00a0'1200 + kSpareIrq / 32 * 4, 4);
  writel(1U << kSpareIrq % 32, pending);
  iounmap(pending);
}

TEST(Tasks, AMutexGoesToItsWaitersInOrder) {
  on_board([] {
    DEFINE_MUTEX(lock);
    mutex_lock(&lock);
    for (const char name : {'a', 'b', 'c'}) {
      spawn([&lock, name] {
        const MutexLock held(lock);
        trail += name;
        msleep(1);
        trail += name;
      });
    }
    msleep(10);
    EXPECT_EQ(mutex_trylock(&lock), 0);
    mutex_unlock(&lock);
    mutex_lock(&lock);
    EXPECT_EQ(trail, "aabbcc");
    mutex_unlock(&lock);
  });
}

TEST(Tasks, CompletionsCountAndTimeOut) {
  on_board([] {
    DECLARE_COMPLETION(done);
    EXPECT_EQ(wait_for_completion_timeout(&done, 3), 0);
    complete(&done);
    complete(&done);
    EXPECT_EQ(wait_for_completion_timeout(&done, 0), 1);
    EXPECT_TRUE(try_wait_for_completion(&done));
    EXPECT_FALSE(completion_done(&done));
    for (const char name : {'a', 'b', 'c'})
      spawn([&done, name] { wait_for_completion(&done), trail += name; });
    msleep(1);
    complete(&done);
    msleep(1);
    EXPECT_EQ(trail, "a");
    complete_all(&done);
    msleep(1);
    EXPECT_EQ(trail, "abc");
    EXPECT_EQ(wait_for_completion_timeout(&done, 7), 7);
  });
}

TEST(Tasks, WaitEventGivesTheTimeLeft) {
  on_board([] {
    DECLARE_WAIT_QUEUE_HEAD(queue);
    bool ready = false;
    EXPECT_EQ(wait_event_timeout(queue, ready, 2), 0);
    spawn([&] {
      schedule_timeout_uninterruptible(4);
      ready = true;
      wake_up(&queue);
    });
    EXPECT_EQ(wait_event_timeout(queue, ready, 10), 6);
    EXPECT_EQ(wait_event_timeout(queue, ready, 0), 1);
  });
}

TEST(Tasks, KthreadStopGivesTheResultOrSaysThatItNeverRan) {
  on_board([] {
    const auto body = [](void*) {
      while (!kthread_should_stop()) schedule_timeout_interruptible(HZ);
      return 42;
    };
    EXPECT_EQ(kthread_stop(kthread_create(body, nullptr, "idle")), -EINTR);
    task_struct* task = kthread_run(body, nullptr, "worker/%d", 7);
    EXPECT_STREQ(task->comm, "worker/7");
    msleep(1);
    EXPECT_EQ(kthread_stop(task), 42);
  });
}

TEST(Tasks, OneThatSpinsStillLetsOthersRun) {
  on_board([] {
    bool set = false;
    spawn([&] { set = true; });
    for (const Time end = now() + 1s; !set && now() < end;) cpu_relax();
    EXPECT_TRUE(set);
  });
}

TEST(Interrupts, WaitForTheMaskAndThenRunHardSoftAndThreadedParts) {
  on_board([] {
    static tasklet_struct tasklet;
    tasklet_setup(&tasklet, [](tasklet_struct*) {
      trail += in_serving_softirq() && !irqs_disabled() ? "soft " : "?";
    });
    const auto hard = [](int, void*) {
      trail += in_hardirq() && irqs_disabled() ? "hard " : "?";
      tasklet_schedule(&tasklet);
      tasklet_schedule(&tasklet);
      return IRQ_WAKE_THREAD;
    };
    const auto threaded = [](int, void*) {
      msleep(5);
      trail += in_task() ? "thread " : "?";
      return IRQ_HANDLED;
    };
    ASSERT_EQ(request_threaded_irq(kSpareIrq, hard, threaded, IRQF_ONESHOT, "test", &trail), 0);
    disable_irq(kSpareIrq);
    raise_spare_irq();
    local_bh_disable();
    EXPECT_EQ(trail, "");
    enable_irq(kSpareIrq);
    EXPECT_EQ(trail, "hard ");
    local_bh_enable();
    raise_spare_irq();
    EXPECT_EQ(trail, "hard soft ") << "the line is masked until the thread has done";
    msleep(7);
    EXPECT_STREQ(static_cast<const char*>(free_irq(kSpareIrq, &trail)), "test");
    EXPECT_EQ(trail, "hard soft thread hard soft thread ");
  });
}

TEST(Interrupts, AreSharedOnlyByAgreement) {
  on_board([] {
    const auto handler = [](int, void* name) {
      return trail += static_cast<char*>(name), IRQ_HANDLED;
    };
    std::string a = "a";
    std::string b = "b";
    EXPECT_EQ(request_irq(kSpareIrq, handler, IRQF_SHARED, "a", nullptr), -EINVAL);
    EXPECT_EQ(request_threaded_irq(kSpareIrq, nullptr, handler, 0, "a", nullptr), -EINVAL);
    EXPECT_EQ(request_irq(9999, handler, 0, "a", nullptr), -EINVAL);
    ASSERT_EQ(request_irq(kSpareIrq, handler, IRQF_SHARED, "a", a.data()), 0);
    EXPECT_EQ(request_irq(kSpareIrq, handler, 0, "b", b.data()), -EBUSY);
    ASSERT_EQ(request_irq(kSpareIrq, handler, IRQF_SHARED, "b", b.data()), 0);
    raise_spare_irq();
    free_irq(kSpareIrq, a.data());
    raise_spare_irq();
    EXPECT_EQ(trail, "abb");
  });
}

TEST(Timers, FireInOrderEvenAcrossTheWrapOfJiffies) {
  on_board([] {
    std::array<timer_list, 3> timers{};
    timer_setup(&timers[0], [](timer_list*) { trail += 'a'; }, 0);
    timer_setup(
        &timers[1], [](timer_list* self) { trail += jiffies == self->expires ? 'b' : '?'; }, 0);
    timer_setup(&timers[2], [](timer_list*) { trail += '!'; }, 0);
    EXPECT_EQ(mod_timer(&timers[0], jiffies + 500UL * HZ), 0);
    EXPECT_EQ(mod_timer(&timers[0], jiffies + 1), 1);
    mod_timer(&timers[1], jiffies + 400UL * HZ);
    mod_timer(&timers[2], jiffies + 2);
    EXPECT_EQ(timer_shutdown_sync(&timers[2]), 1);
    mod_timer(&timers[2], jiffies + 2);
    ssleep(401);
    EXPECT_EQ(trail, "ab");
    EXPECT_GT(jiffies, U32_MAX);
  });
}

TEST(Timers, HighResolutionOnesRepeatWithoutDrift) {
  on_board([] {
    static std::vector<ktime_t> times;
    hrtimer timer{};
    hrtimer_init(&timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
    timer.function = [](hrtimer* self) {
      times.push_back(ktime_get());
      hrtimer_forward_now(self, 100'000);
      return HRTIMER_RESTART;
    };
    const ktime_t start = ktime_get();
    hrtimer_start_range_ns(&timer, 100'000, 10, HRTIMER_MODE_REL);
    EXPECT_TRUE(hrtimer_is_queued(&timer));
    usleep_range(10'050, 10'050);
    EXPECT_EQ(hrtimer_cancel(&timer), 1);
    ASSERT_EQ(times.size(), 100);
    EXPECT_NEAR(times.back() - start, 10'000'000, 2000);
  });
}

struct Job : work_struct {
  explicit Job(char letter) : name(letter) {
    INIT_WORK(this, [](work_struct* work) {
      trail += static_cast<Job*>(work)->name;
      msleep(10);
      trail += static_cast<Job*>(work)->name;
    });
  }
  char name;
};

TEST(Work, OverlapsOnASharedQueueButNotOnAnOrderedOne) {
  on_board([] {
    Job a('a');
    Job b('b');
    EXPECT_TRUE(schedule_work(&a));
    EXPECT_FALSE(schedule_work(&a));
    schedule_work(&b);
    flush_workqueue(system_wq);
    EXPECT_EQ(std::exchange(trail, {}), "abab");
    workqueue_struct* ordered = alloc_ordered_workqueue("ordered", 0);
    queue_work(ordered, &a);
    queue_work(ordered, &b);
    destroy_workqueue(ordered);
    EXPECT_EQ(trail, "aabb");
  });
}

TEST(Work, NeverRunsTwiceAtOnceAndCancellingWaitsForIt) {
  on_board([] {
    Job a('a');
    schedule_work(&a);
    msleep(1);
    EXPECT_TRUE(schedule_work(&a));
    usleep_range(10, 10);
    EXPECT_EQ(trail, "a");
    EXPECT_TRUE(cancel_work_sync(&a));
    EXPECT_EQ(trail, "aa");
    EXPECT_FALSE(flush_work(&a));
  });
}

TEST(Work, ThatQueuesItselfCanStillBeCancelled) {
  on_board([] {
    delayed_work work{};
    INIT_DELAYED_WORK(&work, [](work_struct* self) {
      trail += 'x';
      msleep(20);
      schedule_delayed_work(to_delayed_work(self), 1);
    });
    schedule_delayed_work(&work, 100UL * HZ);
    EXPECT_TRUE(mod_delayed_work(system_wq, &work, 1));
    msleep(10);
    EXPECT_FALSE(cancel_delayed_work_sync(&work));
    msleep(100);
    EXPECT_EQ(trail, "x");
  });
}

}  // namespace
}  // namespace drydock::test
