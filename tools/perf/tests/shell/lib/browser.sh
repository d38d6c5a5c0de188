# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For tests of a web page, in headless Chromium.  Source data_type.sh first.

chromium=${CHROMIUM:-chromium}
need_tools "$chromium"

# in_browser PAGE < SCRIPT: run JavaScript on the page, and print each list that it says
in_browser() {
	local script flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
		     --disable-background-networking --disable-component-update
		     "--user-data-dir=$PWD/browser" --virtual-time-budget=10000)

	# Its sandbox refuses to start as root.
	[ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
	script=$(cat)
	cat "$1" - > driven.html <<-END
		<pre id="said"></pre><script>(async () => {
		const all = selector => [...document.querySelectorAll(selector)];
		const texts = selector => all(selector).map(node => node.textContent);
		const say = list => document.getElementById("said").append(list.join("|") + "\n");
		const click = node => new Promise(done => {
			addEventListener("hashchange", () => setTimeout(done), {once: true});
			node.dispatchEvent(new MouseEvent("click", {bubbles: true}));
		});
		const type = text => {
			all("input")[0].value = text;
			all("input")[0].dispatchEvent(new Event("input"));
		};
		try { $script } catch (error) { say([error]); }
		})()</script>
	END
	"$chromium" "${flags[@]}" --dump-dom "file://$PWD/driven.html" 2> browser.log |
		python3 -c 'import html, re, sys
print(html.unescape(re.findall("<pre id=.said.>(.*?)</pre>", sys.stdin.read(), re.S)[0]), end="")'
}
