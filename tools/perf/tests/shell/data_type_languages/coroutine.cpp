// SPDX-License-Identifier: GPL-2.0
#include <coroutine>

struct Task {
	struct promise_type {
		long latest;

		Task get_return_object()
		{
			return { std::coroutine_handle<promise_type>::from_promise(*this) };
		}
		std::suspend_always initial_suspend() { return {}; }
		std::suspend_always final_suspend() noexcept { return {}; }
		std::suspend_always yield_value(long value) { latest = value; return {}; }
		void unhandled_exception() {}
		void return_void() {}
	};

	std::coroutine_handle<promise_type> handle;
};

Task squares(long *step)
{
	for (long n = 0;; n++)
		co_yield n * n;
}
