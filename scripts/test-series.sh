# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Part of test-scripts: export small series of made-up patches, on a made-up Linux.

say "Testing the export of the series"
mkdir -p "$scratch"/series/{Documentation,build/pristine,tools/perf/{patches/cover,util,tests}}
cd "$scratch/series" || exit
cp -a "$top"/{MAINTAINERS,scripts} .
cp "$pristine"/{MAINTAINERS,PERF-VERSION-FILE} build/pristine
printf '| case | right %% |\n|---|---|\n| lua | 12.5 |\n' >Documentation/accuracy.md
printf '# [one]\nfirst.patch\n# [two] on one\nsecond.patch\n' >"$ours/series"
printf 'Subject: Cover\n\n{{lua|right}}%% are right.\n' | tee "$ours"/cover/{one,two}.txt >/dev/null
touch tools/perf/util/late.h

# Lines that start with + wait for the second patch, and it removes those that start with -.
cat >both.c <<'END'
// SPDX-License-Identifier: GPL-2.0
+#include "late.h"

+/*
+ * Goes with its function (and this bracket is no code.
+ */
+static int late(int a,
+		int b)
+{
+	goto out;
+out:
+	return '}';
+}
+
static const struct row rows[] = {
	{ "late", early },
+	{ "other",
+	  late },
};

/* Not too late. */
int early(int a)
{
	int b = a;

+	if (a &&
+	    b)
+		late(a, b);
	for (;;) {
-		b += 1;
+		b += 1 +
+		     late(1, 2);
		if (b)
			break;
+		else if (late(0, 0))
+			continue;
	}

-	b--;
+	/* Why. */
+	if (late(a, a)) {
+		b++;
+	} else {
+		b--;
+	}

-	if (a)
+	if (a && !late(a, b))
		b++;
+	b = -b;
	return b;
}
END
cat >both.sh <<'END'
#!/bin/bash

+# It's late.
+test_late() {
+	echo "${#1}"
+}
+
test_early
+for n in 1; do test_late; done
END
cat >both.cases <<'END'
void early(struct S *s)
	ldr x0, [x0, #8]
+
+void late(struct S *s)
+1:	ldr x0, [x0, #8]
+	b 1b
END
files=(tools/perf/util/both.c tools/perf/tests/both.{sh,cases})
for file in "${files[@]}"; do
	sed '/^-/d; s/^+//' "${file##*/}" >"$file"
done
printf 'Subject: First\n\nOverlay: MAINTAINERS %s\n---\n' "${files[*]}" >"$ours/first.patch"

# Usage: second_adds PARTS_OF_THE_C_FILE
second_adds() {
	cat >"$ours/second.patch" <<-END
		Subject: Second

		Overlay: tools/perf/util/late.h
		Adds: ${files[0]} $1
		Adds: ${files[1]} test_late
		Adds: ${files[2]} late
		---
	END
}

second_adds 'late "b = -b;"'
scripts/export-series >/dev/null
for file in "${files[@]}"; do
	diff -u <(sed '/^+/d; s/^-//' "${file##*/}") <(sed -n "\|^+++ b/$file|,/^diff/s/^+//p" \
		build/series/one/*.patch | tail -n+2) || die "the first state of $file is wrong."
done
grep -q '^12.5% are right' build/series/two/0000-cover-letter.txt || die "the letter has no figure."
echo "ok: a later patch adds its parts to an earlier one's files"

second_adds absent
refuses "a part that is not there" "'absent' of ${files[0]} is not there" scripts/export-series
second_adds '"b++;"'
refuses "text that is there twice" "is there 2 times" scripts/export-series
second_adds late
sed -i 's/ on one//' "$ours/series"
refuses "using a series that is not named" "no patch before it brings" scripts/export-series
sed -i 's/two\]/& on one/' "$ours/series"

{ echo 'int table[] = {' && seq -f $'\t%g,' 900 && echo '};'; } >tools/perf/util/late.h
scripts/export-series >/dev/null || die "a table counts as code."
seq -f 'int n%g;' 900 >tools/perf/util/late.h
refuses "a large patch" "second.patch adds 9" scripts/export-series
: >Documentation/accuracy.md
refuses "a figure that is gone" "wants {{lua|right}}" scripts/export-series
