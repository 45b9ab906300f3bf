#!/bin/sh
# Runs the loop for real, on a small Go project in a temporary folder.
# Usage: demo.sh FOLDER_THAT_HOLDS_RETOMA
set -eu

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
GOCACHE=$(go env GOCACHE)
# Nothing of the user's is read or written: not their Git config, nor their vault.
export GOCACHE PATH="$1:$PATH" RETOMA_HOME="$work/vault" GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=Demo GIT_AUTHOR_EMAIL=demo@example.com GIT_COMMITTER_NAME=Demo GIT_COMMITTER_EMAIL=demo@example.com
unset CLAUDECODE CLAUDE_CODE_SESSION_ID CODEX_SESSION_ID CODEX_THREAD_ID

say() { printf '\n# %s\n' "$1"; }
run() { printf '$ %s\n' "$1" && eval "$1"; }

mkdir -p "$work/shop/price"
cd "$work/shop"
printf 'module shop\n\ngo 1.21\n' >go.mod
price() { printf 'package price\n\n// Discount takes percent off a price in cents.\nfunc Discount(cents, percent int) int { return %s }\n' "$1" >price/price.go; }
price 'cents - percent'
cat >price/price_test.go <<'EOF'
package price

import "testing"

func TestDiscount(t *testing.T) {
	if got := Discount(2000, 10); got != 1800 {
		t.Errorf("Discount(2000, 10) = %d, want 1800", got)
	}
}
EOF
git init -q
git symbolic-ref HEAD refs/heads/main

say 'Set up once. With an agent, hooks do all that follows but finalize.'
run 'retoma init --agents claude --check "go test ./..."'
git add -A
git commit -q -m 'Add discounts'

say 'A test fails.'
run 'retoma task start "Fix the discount" --scope "price/**"'
run 'retoma run --short -- go test ./...' && exit 1

say 'After a fix to price/price.go, it passes.'
price 'cents - cents*percent/100'
run 'retoma run --short -- go test ./...'

say 'Record where the work stopped. Retoma computes the grade.'
run 'retoma finalize --summary "Discount now takes a percentage" --next "Round half a cent up" \
    --tried "Prices as floats :: 0.1 + 0.2 is not 0.3"'

say 'This is what the next session reads, in any agent tool.'
run 'retoma resume'

say 'Someone edits price/price.go, and the brief no longer vouches for it.'
price 'cents - (cents*percent+50)/100'
run 'retoma resume'

say 'The failure is remembered, with what fixed it.'
run 'retoma failures --all'
