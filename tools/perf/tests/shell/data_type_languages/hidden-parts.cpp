// SPDX-License-Identifier: GPL-2.0
/* What a class has that its debug info does not place.  -DOTHER_UNIT has the key functions. */
struct Engine {
	struct Valve {
		virtual void open();
		long lift;
	};

	virtual void start();
	long turns;
};

/* No unit defines it. */
struct Radio {
	virtual void tune();
	long band;
};

#ifdef OTHER_UNIT
void Engine::start() {}
void Engine::Valve::open() {}
#else
struct Turbo : Engine { long boost; };
struct Car { long wheels; Engine engine; Radio radio; Engine spares[2]; long doors; };
struct Binding { void (Car::*action)(); long Car::*field; long presses; };

struct Counted { long refs; };
struct Named { virtual ~Named() {} const char *name; };
struct Reader : virtual Counted { long read; };
struct Writer : virtual Counted, virtual Named { long written; };
struct Stream final : Reader, Writer { long position; };

struct Result { long pad, value; };
struct Shape {
	virtual ~Shape();
	virtual long area();
};
struct Circle : Shape {
	long area() override;
	virtual Result *solve();
};

template <int N> struct Counter { long count; };
template <typename T> struct Outer { struct Inner { long depth; }; };

void *__dso_handle;

Shape::~Shape() {}
long Circle::area() { return 0; }
Turbo a_turbo;
Stream a_stream;

extern "C" {
long base_turns(Turbo *turbo) { return turbo->turns; }
long member_turns(Car *car) { return car->engine.turns; }
long spare_turns(Car *car) { return car->spares[1].turns; }
long band(Car *car) { return car->radio.band; }
long lift(Engine::Valve *valve) { return valve->lift; }
long presses(Binding *binding) { return binding->presses; }
long refs() { return a_stream.refs; }
const char *name() { return a_stream.name; }
long solved(Circle *circle) { return circle->solve()->value; }
long one(Counter<1> *counter) { return counter->count + 1; }
long two(Counter<2> *counter) { return counter->count + 2; }
long depth(Outer<const Result *>::Inner *inner) { return inner->depth; }
}

template <typename Job> __attribute__((noinline)) long run(Job *job)
{
	asm("" : : "r"(job) : "memory");
	return (*job)();
}

long capture(Result *result, long bias)
{
	auto job = [result, bias] { return result->value + bias; };

	asm("" : : "r"(&job) : "memory");
	return run(&job);
}
#endif
