// SPDX-License-Identifier: GPL-2.0
/* Built twice: the unit that uses the static members does not describe them. */
struct Worker {
	long id, load;
	static __thread Worker *current;
	static Worker *first;
};

extern __thread Worker *spare;

#ifdef DEFINITIONS
__thread Worker *spare;
__thread Worker *Worker::current;
Worker *Worker::first;
#else
long current_load()
{
	return Worker::current->load; // => Worker*, Worker.load
}

long spare_load()
{
	return spare->load; // => Worker*, Worker.load
}

long first_id()
{
	return Worker::first->id; // => Worker*, Worker.id
}
#endif
