# The event arrives on stdin as JSON. Exit 2 refuses the call, with stderr as the reason.
if grep -Eq 'rm +-[a-zA-Z]*([rR]f|f[rR])'; then
  echo 'No rm -rf here.' >&2
  exit 2
fi
