#!/bin/sh
# `basepyramid admin` for the server of basepyramid.service, with its user and its settings.
# docs/hosting.md installs it as basepyramid-admin. Run it as root.
set -ae
XDG_CACHE_HOME=/var/cache
BASEPYRAMID_DATA_DIR=/var/lib/basepyramid
. /etc/basepyramid.env
exec runuser -u basepyramid -- /opt/basepyramid/bin/basepyramid admin "$@"
