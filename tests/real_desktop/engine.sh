#!/usr/bin/env bash
# Runs a command with a Docker engine at hand and our image built. With no command, it prepares only
# the engine and the base image, which need no Python.
#
# An engine that already answers is used as it is. Otherwise, as root on Debian, this starts one of
# its own, which touches no firewall rule and is stopped afterwards. Its base image comes from
# debootstrap, so no registry is needed, and its images are kept for the next run.
set -euo pipefail

start_engine() {
    if ! [ -x /usr/sbin/dockerd ] || ! command -v debootstrap >/dev/null; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends docker.io debootstrap
    fi
    state=$(mktemp -d)
    export DOCKER_HOST=unix://$state/socket
    /usr/sbin/dockerd --host "$DOCKER_HOST" --pidfile "$state/pid" --exec-root "$state/run" \
        --data-root "${XDG_CACHE_HOME:-$HOME/.cache}/osblind-gym/docker" \
        --iptables=false --ip-masq=false --ip-forward=false --bridge=none >"$state/log" 2>&1 &
    engine=$!
    trap 'kill $engine; wait $engine; rm -rf "$state" || true' EXIT
    until docker info >/dev/null 2>&1; do
        kill -0 $engine || { cat "$state/log"; exit 1; }
        sleep 0.2
    done
}

make_base() {
    debootstrap --variant=minbase bookworm "$state/base" >"$state/base.log" || { tail "$state/base.log"; exit 1; }
    suite=bookworm-security
    sed -n "s#/debian bookworm main#/debian-security $suite main#p" "$state/base/etc/apt/sources.list" \
        >"$state/base/etc/apt/sources.list.d/$suite.list"
    # As in Debian's own slim image, which saves the build much waiting for the disk.
    printf '%s\n' force-unsafe-io 'path-exclude /usr/share/doc/*' 'path-exclude /usr/share/man/*' \
        'path-exclude /usr/share/locale/*' >"$state/base/etc/dpkg/dpkg.cfg.d/slim"
    # The build must trust whatever this machine trusts, as behind a company's proxy.
    cp -r /usr/local/share/ca-certificates "$state/base/usr/local/share/"
    tar -C "$state/base" -c . | docker import --change 'ENV PIP_CERT=/etc/ssl/certs/ca-certificates.crt' - "$1"
}

options=()
if ! docker info >/dev/null 2>&1; then
    start_engine
    docker image inspect osblind-gym-base >/dev/null 2>&1 || make_base osblind-gym-base
    options=(--base osblind-gym-base --network host)
fi
[ $# -gt 0 ] || exit 0
log=$(osblind-gym image build ${options[@]+"${options[@]}"}) || { tail -40 <<<"$log"; exit 1; }
"$@"
