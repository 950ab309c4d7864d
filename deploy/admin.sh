#!/bin/sh
# `basepyramid admin` for the server of basepyramid.service, with its user and its settings.
# docs/hosting.md installs it as basepyramid-admin. Run it as root.
set -ef
export XDG_CACHE_HOME=/var/cache BASEPYRAMID_DATA_DIR=/var/lib/basepyramid
export SUDO_USER="${SUDO_USER:-root}" # whom the log of actions names

# The settings are read, and not run: systemd allows values that a shell would take for commands.
IFS='
'
for setting in $(tr '\r' '\n' </etc/basepyramid.env |
    sed -nE "s/^\s*(BASEPYRAMID_\w+)\s*=\s*(\"(.*)\"|'(.*)'|(.*\S))\s*\$/\1=\3\4\5/p"); do
    export "$setting"
done
exec runuser -u basepyramid -- /opt/basepyramid/bin/basepyramid admin "$@"
