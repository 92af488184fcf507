#!/bin/sh
# Installs pepper-app on robots. See docs/deploy.md, or ./deploy.sh --help.
root=$(cd "$(dirname "$0")" && pwd)
if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2>/dev/null; then
    echo "deploy.sh: this needs python3, 3.9 or later. Install it." >&2
    exit 2
fi
PYTHONPATH="$root:$root/tools" exec python3 -B -m pepper_tools.deploy "$@"
