// SPDX-License-Identifier: GPL-2.0
/*
 * Threads copy one shared_ptr, and count in a std::atomic of a base class.  Other shared_ptrs are
 * each thread's own, and cost nothing.  All the atomics are calls to helpers with no types.
 * flags: -march=armv8-a -moutline-atomics
 * sharing: true _M_use_count -> _M_use_count
 * sharing: true calls -> calls
 * sharing: false calls -> timeout
 * also: false _M_use_count -> _M_weak_count
 */
#define THREADS 3
#include <atomic>
#include <memory>
#include "workload.h"

struct metered {
	std::atomic<long> calls;
};

struct alignas(64) service : metered {
	long timeout;
	alignas(64) std::shared_ptr<long> settings;
};

struct alignas(64) session {
	long id;
};

static service *the_service;

static void setup(void)
{
	the_service = new service();
	the_service->settings.reset(new long());
}

static OPAQUE long call(service *s, const std::shared_ptr<session> &own, unsigned int n)
{
	std::shared_ptr<session> held = own;

	if (n % 4 == 0) {
		std::shared_ptr<long> settings = s->settings;

		s->calls++;
	}
	return READ(s->timeout) + READ(held->id);
}

static long work(int thread, uint64_t random)
{
	auto own = std::make_shared<session>();
	service *s = the_service;
	long sum = 0;

	for (int i = 0; i < LAPS(100000); i++)
		sum += call(s, own, draw(&random));
	return sum;
}
