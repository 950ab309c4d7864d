#!/bin/sh
# Keeps the last 14 daily backups in this folder, for docker-compose.yml. It goes by the age of the
# newest, so a restart neither misses a day nor crowds the older ones out.
trap exit TERM
while true; do
    if [ -z "$(find . -maxdepth 1 -name 'backup-*.jsonl' -mmin -1440)" ]; then
        basepyramid admin backup "backup-$(date -u +%Y%m%dT%H%M%SZ).jsonl" &&
            ls -r backup-*.jsonl | tail -n +15 | xargs -r rm --
    fi
    sleep 600 &
    wait
done
