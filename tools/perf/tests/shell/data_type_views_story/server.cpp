// SPDX-License-Identifier: GPL-2.0
/* Workers look sessions up in one table, and count the requests and the bytes that they serve. */
#include <atomic>
#include <cstdint>
#include <string>
#include <thread>
#include <vector>

struct Session {
	uint64_t id;
	uint32_t quota;
	uint32_t size;
};

struct Server {
	std::vector<Session> sessions;
	uint64_t mask;
	std::atomic<uint64_t> requests;
	uint32_t max_size;
	std::string name;
};

__attribute__((noipa)) static bool admit(const Server &server, uint64_t key)
{
	const Session &session = server.sessions[key & server.mask];

	return session.size < server.max_size && session.quota;
}

static void serve(Server *server, uint64_t key)
{
	for (int i = 0; i < 100000; i++) {
		key = key * 6364136223846793005 + 1442695040888963407;
		if (admit(*server, key >> 33) && key >> 61 == 0)
			server->requests.fetch_add(1, std::memory_order_relaxed);
	}
}

int main()
{
	alignas(64) static Server server;
	std::vector<std::thread> workers;

	server.sessions.assign(256, { 0, 1, 1 });
	server.mask = 255;
	server.max_size = 4096;
	for (int i = 0; i < 4; i++)
		workers.emplace_back(serve, &server, i);
	for (auto &worker : workers)
		worker.join();
}
