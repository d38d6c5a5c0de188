/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SESSION_H
#define __PERF_DATA_PROFILE_SESSION_H

#include "builder.h"

struct evsel;
struct perf_session;

/* Made on first use, and freed with the session.  NULL if memory is short. */
struct data_profile *data_profile__findnew(struct perf_session *session);
void data_profile__release(struct perf_session *session);

/* Like data_profile__findnew(), but NULL unless @thread's architecture has arch->typeflow. */
struct data_profile *data_profile__of_sample(struct evsel *evsel, struct thread *thread);

/* Set @s->site and, unless @s is filtered, count it there. */
int data_profile__add(struct data_profile *profile, struct data_sample *s);

/*
 * Before the first sample: have the samples added to @evidence, which may hold other
 * recordings and may outlive the session; if it is NULL, to a record of the session's own.
 * 0 or -ENOMEM.
 */
int data_profile__collect(struct data_profile *profile, struct evidence *evidence,
			  unsigned int needs);

/*
 * That record, sorted, with all the samples so far; NULL if memory is short.  While samples
 * still come, as in perf top, hold the profile's lock for as long as it is read.
 */
struct evidence *data_profile__evidence(struct data_profile *profile);

#endif /* __PERF_DATA_PROFILE_SESSION_H */
