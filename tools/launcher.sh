#!/bin/sh
# Starts the program of the same name in ../libexec. Libraries that a GPU driver shares with it are taken from the
# system, whose copies may be newer; a bundled one is used only where the system's is missing or too old.
self=$(readlink -f "$0")
root=${self%/*/*}
program=$root/libexec/${self##*/}

names=
for folder in "$root"/lib/fallback/*; do names="$names ${folder##*/}"; done
# The dynamic loader reports what it would load, without running anything.
report=$(LD_TRACE_LOADED_OBJECTS=1 LD_PRELOAD=$names "$program" 2>&1)
for name in $names; do
    case $report in
    *"'$name' from LD_PRELOAD"* | *"$name => not found"* | *"$name: version "*)
        export LD_LIBRARY_PATH="$root/lib/fallback/$name${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        ;;
    esac
done
exec "$program" "$@"
