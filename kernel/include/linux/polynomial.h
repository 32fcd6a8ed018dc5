/* Polynomials in integers, as sensors' data sheets give them. */
#pragma once

#include "linux/types.h"

API_BEGIN
/* coef * (x / divider)^deg / divider_leftover, multiplying before each division. */
struct polynomial_term {
	unsigned int deg;
	long coef, divider, divider_leftover;
};

struct polynomial {
	long total_divider;		/* 0 is taken as 1. */
	struct polynomial_term terms[]; /* They end with that of degree 0. */
};

static inline long polynomial_calc(const struct polynomial *polynomial, long x)
{
	const struct polynomial_term *term;
	long sum = 0;

	for (term = polynomial->terms;; term++) {
		long value = term->coef;

		for (unsigned int power = 0; power < term->deg; power++)
			value = (long)((long long)value * x / term->divider);
		sum += value / term->divider_leftover;
		if (!term->deg)
			return sum / (polynomial->total_divider ?: 1);
	}
}
API_END
