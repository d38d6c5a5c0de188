// SPDX-License-Identifier: GPL-2.0
/* The life of a session's profile, and the way of each sample into the record. */
#include <errno.h>

#include "ui/ui.h"
#include "util/evsel.h"
#include "util/session.h"
#include "../input/ahead.h"
#include "../input/release.h"
#include "../input/threads.h"
#include "session.h"

struct data_profile *data_profile__findnew(struct perf_session *session)
{
	struct data_profile *profile = session->data_profile;

	if (profile)
		return profile;

	profile = data_profile__new(session);
	if (!profile)
		return NULL;

	session->data_profile = profile;
	data_release__prepare(profile);
	profile->input = data_input__new(profile);
	if (!profile->input)
		data_profile__release(session);
	return session->data_profile;
}

void data_profile__release(struct perf_session *session)
{
	struct data_profile *profile = session->data_profile;

	evidence_builder__delete(profile->builder);
	data_input__delete(profile->input);
	data_ahead__delete(profile->ahead);
	data_threads__delete(profile->threads);
	data_profile__delete(profile);
	session->data_profile = NULL;
}

struct data_profile *data_profile__of_sample(struct evsel *evsel, struct thread *thread)
{
	struct perf_session *session = evsel__session(evsel);
	struct data_profile *profile = session ? data_profile__findnew(session) : NULL;

	if (profile && !profile->arch)
		profile->arch = data_profile__arch(thread);
	return profile && profile->arch ? profile : NULL;
}

int data_profile__collect(struct data_profile *profile, struct evidence *evidence,
			  unsigned int needs)
{
	profile->builder = evidence_builder__new(profile, evidence, needs);
	return profile->builder ? 0 : -ENOMEM;
}

struct evidence *data_profile__evidence(struct data_profile *profile)
{
	if (!profile->builder || evidence_builder__flush(profile->builder))
		return NULL;
	return profile->builder->evidence;
}

static int count_sample(struct data_profile *profile, struct data_sample *s)
{
	int err = profile->builder ? evidence_builder__add(profile->builder, s) : 0;

	s->site->samples++;
	profile->has_inferred |= !!s->count.inferred;
	if (!err && use_browser == 1)
		err = data_threads__add(&profile->threads, s);
	return err;
}

int data_profile__add(struct data_profile *profile, struct data_sample *s)
{
	int err = 0;

	data_release__advance(profile);
	data_ahead__download(profile, s);
	data_ahead__sample(profile, s);
	mutex_lock(&profile->lock);

	/* Advice is a key away in the TUI. */
	if (use_browser == 1 && !profile->builder)
		err = data_profile__collect(profile, NULL, EVIDENCE_ALL);

	err = err ?: data_input__resolve(profile->input, s, profile->builder &&
					 profile->builder->needs &
					 (EVIDENCE_SHARING | EVIDENCE_ADVICE));
	if (!err && !s->filtered)
		err = count_sample(profile, s);
	mutex_unlock(&profile->lock);
	return err;
}
