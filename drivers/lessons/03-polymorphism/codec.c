// SPDX-License-Identifier: GPL-2.0-only
#include <linux/ctype.h>
#include <linux/module.h>

#include "codec.h"

static char shout_encode(struct codec *codec, char letter)
{
	return toupper(letter);
}

static const struct codec_ops shout_ops = {
	.encode = shout_encode,
};

void shout_init(struct codec *codec)
{
	codec->ops = &shout_ops;
}
EXPORT_SYMBOL_GPL(shout_init);

static char caesar_encode(struct codec *codec, char letter)
{
#ifdef STARTING_POINT
	return letter; /* TASK 3 */
#else
	const int *shift = codec->priv;

	return letter >= 'a' && letter <= 'z' ? 'a' + (letter - 'a' + *shift) % 26 : letter;
#endif
}

static const struct codec_ops caesar_ops = {
	.encode = caesar_encode,
};

void caesar_init(struct codec *codec, int *shift)
{
	codec->ops = &caesar_ops;
#ifdef STARTING_POINT
	/* TASK 3 */
#else
	codec->priv = shift;
#endif
}
EXPORT_SYMBOL_GPL(caesar_init);

void codec_run(struct codec *codec, char *text)
{
#ifdef STARTING_POINT
	/* TASK 2 */
	for (; *text; text++)
		*text = shout_encode(codec, *text); /* TASK 1 */
#else
	if (codec->ops->reset)
		codec->ops->reset(codec);
	for (; *text; text++)
		*text = codec->ops->encode(codec, *text);
#endif
}
EXPORT_SYMBOL_GPL(codec_run);

MODULE_DESCRIPTION("Lesson 3: polymorphism");
MODULE_LICENSE("GPL");
