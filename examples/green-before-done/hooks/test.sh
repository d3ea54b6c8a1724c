# Exit 2 at Stop keeps the turn going, and the model reads stderr.
cd "$CLAUDE_PROJECT_DIR" && [ -f package.json ] || exit 0
output=$(npm test --if-present 2>&1) && exit 0
printf 'The tests fail. Fix them before you finish.\n%s\n' "$(printf '%s\n' "$output" | tail -n 30)" >&2
exit 2
