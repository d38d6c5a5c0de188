/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_EMPTY_H
#define __PERF_DATA_PROFILE_EMPTY_H

struct data_profile;
struct perf_session;

/* Each of these tells the user why there is nothing to show. */

/* There is no sample, or none has passed the filters.  @function is one of them, or NULL. */
void data_empty__no_samples(struct perf_session *session, const char *function);
void data_empty__no_such_type(struct data_profile *profile, const char *name);
/* No type has samples, or none has @min_percent of them. */
void data_empty__no_types(struct data_profile *profile, float min_percent);

#endif /* __PERF_DATA_PROFILE_EMPTY_H */
