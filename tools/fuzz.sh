#!/bin/sh
# Runs every fuzzer in turn. Go keeps each find under the package's testdata/fuzz.
# Usage: fuzz.sh TIME_FOR_EACH
status=0
for file in $(git grep -l '^func Fuzz' -- '*_test.go'); do
	for name in $(sed -n 's/^func \(Fuzz[A-Za-z0-9_]*\).*/\1/p' "$file"); do
		echo "== $name in $(dirname "$file")"
		go test "./$(dirname "$file")" -run '^$' -fuzz "^$name\$" -fuzztime "$1" -fuzzminimizetime 2s || status=1
	done
done
exit $status
