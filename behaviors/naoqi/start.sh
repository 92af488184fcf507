#!/bin/sh
# NAOqi gives up on a service that crashes more than 5 times in 10 s. This pause keeps it trying.
sleep 2
home=/home/nao/pepper-app
# The real path, so that a running release never loads a file of the next one.
exec "$(cd -P "$home/current" && pwd)/bin/pepper-app" service "$home"
