-- SPDX-License-Identifier: GPL-2.0
-- Use each part of Lua that has a large struct: the compiler, the collector, coroutines, libraries.
for _, mode in ipairs({ "incremental", "generational" }) do
	collectgarbage(mode)
	local source = "local n = ... for i = 1, 9 do if i > 4 then goto done end " ..
		"n = n + i end ::done:: return n"
	local add = assert(load(string.dump(assert(load(source)))))
	local freed, rows = 0, {}

	for i = 1, 20000 do
		rows[i % 100 + 1] = setmetatable({ add(i) },
			{ __gc = function() freed = freed + 1 end })
	end
	collectgarbage()
	table.sort(rows, function(a, b) return a[1] < b[1] end)
	assert(freed == 19900 and rows[100][1] == 20010)

	local next_word = coroutine.wrap(function()
		for word in ("one two"):rep(900, " "):gsub("o", "0"):gmatch("%w+") do
			coroutine.yield(word)
		end
	end)
	assert(next_word() == "0ne" and next_word() == "tw0")
	assert(select(2, pcall(error, "no")) == "no" and debug.getinfo(1).currentline == 24)
	assert(string.unpack("<i4", string.pack("<i4", -7)) == -7)

	local file = io.tmpfile()
	file:write("12.5 rest"):seek("set")
	assert(file:read("n") == 12.5 and file:close())
end
