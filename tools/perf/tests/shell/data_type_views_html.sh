#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: the web page, in a browser

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"
# shellcheck source=lib/browser.sh
. "$lib/browser.sh"

cat > prog.c <<'END'
struct table { long mask; char cold[120]; long lookups, AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA; };
struct other { long value; };
long get_mask(struct table *t) { return t->mask; }
long get_lookups(struct table *t) { return t->lookups; }
long get_odd(struct table *t) { return t->AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA; }
long get_value(struct other *o) { return o->value; }
END
build prog prog.c
odd='</script><img src=x onerror=alert()><!--'
sed -i "s|A\{40\}|$odd|" prog
record prog get_value get_odd get_mask get_lookups

perf annotate --type-html page.html
perf annotate --type-html page.html
echo '<!DOCTYPE html><p>Mine' > mine.html
assert_refused "somebody's page" "will not write over it" perf annotate --type-html mine.html

in_browser page.html > seen <<'END'
say(texts("#types span"));
say(texts("#layout > svg > text"));
say(all("#layout a rect").map(box => `${box.getAttribute("x")},${box.getAttribute("y")}`));
await click(all("#layout a").find(field => field.textContent.startsWith("lookups")));
say(texts("#code h2, #code td"));
type("VALU");
say(texts("#types span"));
type("onerror");
say(texts("#types a.field"));
say([all("img").length, performance.getEntriesByType("resource").length]);
END
assert_equal "what the page shows" "\
struct table|struct other
0x0|0x40|0x80
52,0|125.5,80|52,80
Who touches lookups|prog.c:4|4|100.0%|get_lookups|4|100.0%
struct other|value
$odd
0|0" "$(cat seen)"
