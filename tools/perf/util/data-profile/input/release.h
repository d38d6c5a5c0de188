/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_RELEASE_H
#define __PERF_DATA_PROFILE_RELEASE_H

struct data_profile;

/* Before any event is read, if possible. */
void data_release__prepare(struct data_profile *profile);
/* For each record that is looked at.  Now and then it lets go of those before. */
void data_release__advance(struct data_profile *profile);

#endif /* __PERF_DATA_PROFILE_RELEASE_H */
