# Never reads its input, ignores SIGTERM, and leaves a child that does the same.
trap '' TERM
(while :; do sleep 1; done) &
wait
