/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SAMPLES_H
#define __PERF_DATA_PROFILE_SAMPLES_H

#include "profile.h"

struct evsel;
struct perf_session;

/* Made on first use, and freed with the session.  NULL if memory is short. */
struct data_profile *data_profile__findnew(struct perf_session *session);

/* The same, but NULL unless @thread is of an architecture that has arch->typeflow. */
struct data_profile *data_profile__of_sample(struct evsel *evsel, struct thread *thread);

/* Set @s->site and, unless @s is filtered, count it there. */
int data_profile__add(struct data_profile *profile, struct data_sample *s);

#endif /* __PERF_DATA_PROFILE_SAMPLES_H */
