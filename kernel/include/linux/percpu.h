/* Per-CPU data. With one CPU there is one copy. */
#pragma once

#include "linux/preempt.h"
#include "linux/slab.h"

#define DEFINE_PER_CPU(type, name)  __typeof__(type) name
#define DECLARE_PER_CPU(type, name) extern __typeof__(type) name

/* Zeroed, or NULL. */
#define alloc_percpu_gfp(type, gfp) ((__typeof__(type) __percpu *)kzalloc(sizeof(type), gfp))
#define alloc_percpu(type)	    alloc_percpu_gfp(type, GFP_KERNEL)
#define free_percpu		    kfree

#define per_cpu_ptr(pointer, cpu) ((void)(cpu), (pointer))
#define per_cpu(variable, cpu)	  (*per_cpu_ptr(&(variable), cpu))
#define this_cpu_ptr(pointer)	  (pointer)
#define raw_cpu_ptr		  this_cpu_ptr

/* The task stays on its CPU between each of these pairs, so it must not sleep. */
#define get_cpu()	      (preempt_disable(), smp_processor_id())
#define put_cpu()	      preempt_enable()
#define get_cpu_ptr(pointer)  per_cpu_ptr(pointer, get_cpu())
#define put_cpu_ptr(pointer)  ((void)(pointer), put_cpu())
#define get_cpu_var(variable) (*get_cpu_ptr(&(variable)))
#define put_cpu_var(variable) put_cpu_ptr(&(variable))

#define this_cpu_read(variable)		     (variable)
#define this_cpu_write(variable, value)	     ((void)((variable) = (value)))
#define this_cpu_add_return(variable, value) ((variable) += (value))
#define this_cpu_add(variable, value)	     ((void)((variable) += (value)))
#define this_cpu_sub(variable, value)	     ((void)((variable) -= (value)))
#define this_cpu_inc_return(variable)	     this_cpu_add_return(variable, 1)
#define this_cpu_inc(variable)		     this_cpu_add(variable, 1)
#define this_cpu_dec(variable)		     this_cpu_sub(variable, 1)
#define __this_cpu_read			     this_cpu_read
#define __this_cpu_write		     this_cpu_write
#define __this_cpu_add			     this_cpu_add
#define __this_cpu_inc			     this_cpu_inc
#define __this_cpu_dec			     this_cpu_dec

#define nr_cpu_ids		   1U
#define for_each_possible_cpu(cpu) for ((cpu) = 0; (cpu) < NR_CPUS; (cpu)++)
#define for_each_online_cpu	   for_each_possible_cpu
