# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Part of test-scripts: export small series of made-up patches, on a made-up Linux.

say "Testing the export of the series"
mkdir -p "$scratch"/series/{Documentation,build/pristine,tools/perf/patches/cover}
cd "$scratch/series" || exit
cp -a "$top"/{MAINTAINERS,scripts} .
cp "$pristine"/{MAINTAINERS,PERF-VERSION-FILE} build/pristine
printf '| case | right %% |\n|---|---|\n| lua | 12.5 |\n' >Documentation/accuracy.md
printf '# [one]\nfirst.patch\n# [two] on one\nsecond.patch\n' >"$ours/series"
printf 'Subject: Cover\n\n{{lua|right}}%% are right.\n' | tee "$ours"/cover/{one,two}.txt >/dev/null
util=tools/perf/util
mkdir -p $util/lib/later
printf 'int early;\n' >$util/lib/early.c
printf 'int late;\n' | tee $util/lib/late.{c,h} $util/lib/later/deep.c >/dev/null
printf 'perf-util-y += deep.o\n' >$util/lib/later/Build

# Lines that start with + wait for the second patch.
cat >Build <<'END'
perf-util-y += early.o
+perf-util-$(CONFIG_LIBDW) += late.o
+perf-util-y += later/
+
+CFLAGS_late.o += -O2
END
cat >table.h <<'END'
/* late.c */
ROW(early)	/* early.c */
+ROW(late)	/* late.c */
+	[DEEP] = &deep,	/* later/deep.c */
extern int late;
END
for file in Build table.h; do
	sed 's/^+//' $file >$util/lib/$file
done

# Usage: overlay PATCH WORD...
overlay() {
	printf 'Subject: Add %s\n\nOverlay: %s\n---\n' "$1" "${*:2}" >"$ours/$1.patch"
}

# Usage: added SERIES FILE
added() {
	sed -n "\|^+++ b/$util/lib/$2\$|,/^diff/s/^+//p" "build/series/$1"/*.patch | tail -n+2
}

overlay first MAINTAINERS lib/
overlay second 'lib/late.[ch]' lib/later/
scripts/export-series >/dev/null
for file in Build table.h; do
	diff -u <(sed '/^+/d' $file) <(added one $file) || die "the first state of $file is wrong."
done
for file in late.c later/Build; do
	diff -u $util/lib/$file <(added two $file) || die "the second patch lacks $file."
done
grep -q '^12.5% are right' build/series/two/0000-cover-letter.txt || die "the letter has no figure."
echo "ok: a file goes to the narrowest name, and its Build line and row wait for it"

overlay second lib/absent.c
refuses "a name that matches nothing" "no overlay file matches lib/absent.c" scripts/export-series
overlay first MAINTAINERS 'lib/*.[ch]' lib/later/
overlay second lib/
refuses "a patch that is left with no file" "take all the files of: Add second" \
	scripts/export-series
overlay first MAINTAINERS lib/
overlay second 'lib/late.[ch]'
echo '#include "late.h"' >>$util/lib/early.c
refuses "including a later header" "early.c includes $util/lib/late.h, of second.patch" \
	scripts/export-series
echo 'int early;' >$util/lib/early.c
echo '#include "table.h"' >>$util/lib/late.c
sed -i 's/ on one//' "$ours/series"
refuses "using a series that is not named" "of first.patch, which it does not build on" \
	scripts/export-series
sed -i 's/two\]/& on one/' "$ours/series"
: >Documentation/accuracy.md
refuses "a figure that is gone" "wants {{lua|right}}" scripts/export-series
