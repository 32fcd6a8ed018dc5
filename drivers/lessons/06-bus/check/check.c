// SPDX-License-Identifier: GPL-2.0-only
#include <linux/string.h>

#include "../../check.h"
#include "../toy.h"

static struct toy *top, *yoyo, *kite, *last_probed, *last_removed;

static int spinner_probe(struct toy *toy)
{
	last_probed = toy;
	return strcmp(toy->model, "broken top") ? 0 : -ENODEV;
}

static void spinner_remove(struct toy *toy)
{
	last_removed = toy;
}

static struct toy_driver spinner = {
	.models = (const char *const[]){ "top", "broken top", "yo-yo", NULL },
	.probe = spinner_probe,
	.remove = spinner_remove,
	.driver.name = "spinner",
};

static void task_1_a_driver_gets_the_models_that_it_lists(struct kunit *test)
{
	require(test, top->dev.driver && yoyo->dev.driver,
		"The spinner driver lists \"top\" and \"yo-yo\", but match() did not accept both.");
	require(test, !kite->dev.driver,
		"match() gave the kite to a driver that does not list it.");
}

static void task_2_the_driver_is_probed_and_may_refuse(struct kunit *test)
{
	struct toy *broken = toy_add("broken top");
	bool probed = last_probed == broken, bound = broken->dev.driver;

	device_unregister(&broken->dev);
	require(test, probed, "The driver's probe() was not called with the new toy.");
	require(test, !bound, "The driver's probe() gave an error, yet the toy was bound.");
}

static void task_3_remove_is_called_if_there_is_one(struct kunit *test)
{
	device_release_driver(&top->dev);
	require(test, last_removed == top, "The driver's remove() was not called with its toy.");
	require(test, device_attach(&top->dev) == 1, "The toy should bind again afterwards.");
	spinner.remove = NULL;
	device_release_driver(&top->dev);
	spinner.remove = spinner_remove;
	require(test, device_attach(&top->dev) == 1, "The toy should bind again afterwards.");
}

/* One toy comes before its driver, and one after. */
static int __init add_toys(void)
{
	int err;

	top = toy_add("top");
	err = toy_driver_register(&spinner);
	yoyo = toy_add("yo-yo");
	kite = toy_add("kite");
	return err;
}
module_init(add_toys);

static void __exit remove_toys(void)
{
	device_unregister(&kite->dev);
	device_unregister(&yoyo->dev);
	driver_unregister(&spinner.driver);
	device_unregister(&top->dev);
}
module_exit(remove_toys);

LESSON_CHECKS(KUNIT_CASE(task_1_a_driver_gets_the_models_that_it_lists),
	      KUNIT_CASE(task_2_the_driver_is_probed_and_may_refuse),
	      KUNIT_CASE(task_3_remove_is_called_if_there_is_one));
