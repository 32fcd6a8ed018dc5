/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

struct codec;

struct codec_ops {
	void (*reset)(struct codec *codec); /* Optional. Runs before each text. */
	char (*encode)(struct codec *codec, char letter);
};

struct codec {
	const struct codec_ops *ops;
	void *priv;
};

/* Encodes @text in place. */
void codec_run(struct codec *codec, char *text);

/* Constructors. @shift is from 0 to 25, and must live as long as the codec does. */
void shout_init(struct codec *codec);
void caesar_init(struct codec *codec, int *shift);
