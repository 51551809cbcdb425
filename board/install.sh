#!/bin/bash
# Installs or updates airgist on 64-bit Raspberry Pi OS Lite. Safe to run again. Needs a network, this once.
#
#   sudo board/install.sh [--battery-clock] [--data-partition /dev/mmcblk0p3] [--read-only-root] [--multilingual]
#   sudo board/install.sh --with scipy         for the methods that need it; likewise sherpa-onnx, for its models
#   sudo board/install.sh --uninstall          keeps the recordings
#
# Each release gets a folder of its own. If the new one does not record, the one before is put back.
set -euo pipefail
umask 022

source=$(cd "$(dirname "$0")/.." && pwd)
root=${AIRGIST_ROOT:-} # for tests
home=$root/opt/airgist
card=$root/var/lib/airgist
config=$root/boot/firmware/config.txt
rules=$root/etc/udev/rules.d/70-airgist.rules
battery_clock='' partition='' read_only='' uninstall='' paused='' languages=english extras=()
settings=("$card"/settings{,.last-good}.toml "$root"/boot/firmware/airgist.toml{,.txt})
roomy_kb=600000 # of free memory, in which a model can be built and tried beside a running box
trial_s=${AIRGIST_TRIAL_S:-900} # many times what the slowest board should need
# An update keeps the languages that the box has, and the packages that it was given.
if compgen -G "$home/models/base-v*" >/dev/null; then languages=all; fi
if [ -f "$home/current/extras" ]; then mapfile -t extras <"$home/current/extras"; fi

fail() {
    echo "install.sh: $*" >&2
    exit 1
}

ensure_line() {
    mkdir -p "$(dirname "$2")"
    grep -qsxF "$1" "$2" || echo "$1" >>"$2"
}

grow_system() {
    # prepare-card.sh enlarges the system's partition, and the first boot then leaves its file system as it was.
    if [ -n "$partition" ] && [ "$(findmnt -n -o FSTYPE /)" = ext4 ]; then resize2fs "$(findmnt -n -o SOURCE /)"; fi
}

install_packages() {
    apt-get update -qq
    apt-get install -y -qq python3-venv python3-dev build-essential portaudio19-dev rtl-sdr util-linux-extra
    for group in i2c input plugdev; do groupadd --force --system "$group"; done
    id airgist &>/dev/null || useradd --system --user-group --groups audio,i2c,plugdev --home-dir /var/lib/airgist --shell /usr/sbin/nologin airgist
}

set_up_card() {
    mkdir -p "$card"
    if [ -n "$partition" ] && ! mountpoint -q "$card"; then
        [ -z "$(ls -A "$card")" ] || fail "$card already holds recordings, which a mount would hide. Move them first."
        case $(blkid -p -s TYPE -o value "$partition" || true) in
        '') mkfs.ext4 -q -m 1 -L airgist "$partition" ;;
        ext4) ;;
        *) fail "$partition holds another file system. Nothing was changed." ;;
        esac
        # nofail: the box must come up to say that its card is failing.
        ensure_line "UUID=$(blkid -p -s UUID -o value "$partition") /var/lib/airgist ext4 noatime,nofail,errors=remount-ro 0 2" "$root/etc/fstab"
        ensure_line OPTIONS=--mounted "$root/etc/default/airgist"
        chown root: "$card" # so that nothing is ever written beneath the mount
        mount "$card"
    fi
    # systemd gives a partition 90 s. If it comes after that, starting the box again mounts it.
    local uuid
    if uuid=$(findmnt -n -o UUID --mountpoint "$card"); then
        ensure_line "ACTION==\"add\", SUBSYSTEM==\"block\", ENV{ID_FS_UUID}==\"$uuid\", RUN+=\"/usr/bin/systemctl --no-block try-restart airgist.service\"" "$rules"
    fi
    chown airgist: "$card"
    chmod 750 "$card" # the settings may hold tokens
}

set_up_board() {
    local lines=(dtparam=i2c_arm=on 'dtoverlay=dwc2,dr_mode=peripheral' 'dtoverlay=gpio-key,gpio=17,keycode=148,label=airgist')
    [ -z "$battery_clock" ] || lines+=('dtoverlay=i2c-rtc,ds3231')
    grep -qsxF '# airgist' "$config" || printf '\n# airgist\n[all]\n' >>"$config"
    for line in "${lines[@]}"; do ensure_line "$line" "$config"; done
    # The kernel reads and keeps only its first clock, which on a Pi 5 is the built-in one, with or without a battery.
    if grep -q '^dtoverlay=i2c-rtc' "$config" && ! grep -q '^dtparam=rtc=off' "$config"; then
        printf '[pi5]\ndtparam=rtc=off\n[all]\n' >>"$config"
    fi
    # systemd grants a kind of device only if its driver is loaded when the service starts.
    for module in i2c-dev dwc2 libcomposite snd; do ensure_line "$module" "$root/etc/modules-load.d/airgist.conf"; done
    ensure_line 'KERNEL=="event*", KERNELS=="button@11", SYMLINK+="input/airgist-button"' "$rules"
    # The board's own watchdog, for when the kernel itself hangs. 15 s is its longest.
    for line in '[Manager]' RuntimeWatchdogSec=15; do ensure_line "$line" "$root/etc/systemd/system.conf.d/airgist.conf"; done
}

pip_install() {
    # The desktop's packages are left out on purpose, which pip would call a conflict.
    "$release/bin/pip" install --quiet --no-cache-dir --no-warn-conflicts --constraint "$source/constraints.txt" "$@"
}

build_release() {
    python3 -m venv "$release"
    "$release/bin/python" "$source/board/requirements.py" >"$release/requirements"
    pip_install --requirement "$release/requirements"
    pip_install --no-deps "$source"
    {
        for package in "${extras[@]}"; do echo "$package"; done
        "$release/bin/python" -P -m airgist.box.packages packages "${settings[@]}"
    } | sort -u >"$release/extras"
    if [ -s "$release/extras" ]; then pip_install --requirement "$release/extras"; fi
    cp -r "$source/board" "$release/"
}

pause_if_cramped() {
    if [ "$(awk '/^MemAvailable/ {print $2}' /proc/meminfo)" -lt $roomy_kb ] && systemctl is-active --quiet airgist.service; then
        echo "This board has too little memory to record meanwhile, so the box is stopped until the end."
        paused=yes
        systemctl stop airgist.service
    fi
}

build_models() {
    local models
    models=$("$release/bin/python" -P -m airgist.box.packages "$languages-models" "${settings[@]}")
    for model in $models; do
        # The hub's Xet client buffers more than a small board has. Each checkpoint goes before the next comes.
        AIRGIST_MODELS=$home/models HF_HOME=$TMPDIR/hub HF_HUB_DISABLE_XET=1 "$release/bin/airgist" models "$model" >/dev/null
        rm -rf "$TMPDIR/hub"
    done
}

tidy_up() {
    rm -rf "$TMPDIR"
    [ "$(readlink "$home/current")" = "$release" ] || rm -rf "$release"
    [ -z "$paused" ] || systemctl start airgist.service
}

switch_to() {
    ln -sfn "$1" "$home/next"
    sync
    mv -T "$home/next" "$home/current"
    install -D -m 644 -t "$root/etc/systemd/system" "$1"/board/systemd/*
    systemctl daemon-reload
    systemctl enable --quiet airgist.service airgist-gadget.service
    systemctl restart airgist.service
}

fail_trial() {
    fail "the new release failed its trial: $1. Nothing was changed."
}

# Records and recognises a short bulletin on a scratch card, as the service's user. The card goes with TMPDIR.
try_release() {
    local trial code=0
    trial=$(mktemp -d)
    cp "$source/device/airgist/box/speech.opus" "$trial"
    chown -R airgist: "$trial"
    # --foreground lets Ctrl-C through. The firmware may take half a minute to stop its processes.
    runuser -u airgist -- env AIRGIST_MODELS="$home/models" RUNTIME_DIRECTORY="$trial" \
        timeout --foreground --kill-after=60 "$trial_s" \
        "$release/bin/airgist-box" run --card "$trial" --input "$trial/speech.opus" --model tiny.en --display none || code=$?
    case $code in
    0) ;;
    124) fail_trial "it had not recognised a short bulletin after $trial_s s, so its worker hangs or keeps crashing" ;;
    137) fail_trial "it was killed, for want of memory or because it hung" ;;
    *) fail_trial "it could not recognise a short bulletin, for the reason given above" ;;
    esac
    grep -qs flood "$trial"/digests/*.json || fail_trial "it did not hear the words of a short bulletin"
    "$release/bin/airgist-box" status --card "$card" >/dev/null || fail_trial "it cannot read $card"
}

while [ $# -gt 0 ]; do
    case $1 in
    --battery-clock) battery_clock=yes ;;
    --data-partition) partition=${2:?name the partition} && shift ;;
    --read-only-root) read_only=yes ;;
    --multilingual) languages=all ;;
    --with)
        [[ ${2:-} =~ ^(scipy|sherpa-onnx)$ ]] || fail "--with takes scipy or sherpa-onnx."
        extras+=("$2") && shift
        ;;
    --uninstall) uninstall=yes ;;
    *) fail "$1 is not an option. The top of this file lists them." ;;
    esac
    shift
done
[ "$(id -u)" = 0 ] || fail "run it with sudo."
[ -f "$config" ] || fail "$config is missing. This is for 64-bit Raspberry Pi OS."
[ "$(getconf LONG_BIT)" = 64 ] || fail "this system is 32-bit. Flash 64-bit Raspberry Pi OS Lite."
[ -n "$root" ] || [ "$(findmnt -n -o FSTYPE /)" != overlay ] ||
    fail "the root is read-only. Remove overlayroot=... from /boot/firmware/cmdline.txt, reboot, and run this again."

if [ -n "$uninstall" ]; then
    systemctl disable --now airgist.service airgist-gadget.service || true
    systemctl stop airgist-clock.socket || true
    rm -rf "$home" "$root"/etc/systemd/system/airgist*.{service,socket} "$root"/usr/local/bin/airgist-box "$rules" \
        "$root"/etc/{modules-load.d/airgist.conf,systemd/system.conf.d/airgist.conf}
    echo "airgist is removed. Its recordings are still in $card."
    exit 0
fi

[ -z "$read_only" ] || [ -n "$partition" ] || mountpoint -q "$card" || fail "--read-only-root needs --data-partition."
grow_system
install_packages
set_up_card
set_up_board

previous=$(readlink -e "$home/current" || true)
mkdir -p "$home/releases"
release=$(mktemp -d "$home/releases/$(date -u +%Y%m%d)-XXXX")
chmod 755 "$release"
export TMPDIR=$release/scratch # /tmp may be in memory, and smaller than the wheels
mkdir "$TMPDIR"
trap tidy_up EXIT
cd / # the box's user may not be let into the folder that this was run from
pause_if_cramped
build_release
build_models
try_release
if ! { switch_to "$release" && sleep "${AIRGIST_SETTLE_S:-20}" && systemctl is-active --quiet airgist.service; }; then
    [ -n "$previous" ] || fail "airgist does not start. See: journalctl -u airgist"
    switch_to "$previous"
    fail "the new release does not start, so the one before is running again. See: journalctl -u airgist"
fi
find "$home/releases" -mindepth 1 -maxdepth 1 ! -path "$release" ! -path "$previous" -exec rm -rf {} +

install -D -t "$root/usr/local/bin" "$source/board/airgist-box"

if [ -n "$read_only" ]; then
    apt-get install -y -qq overlayroot
    # Without recurse=0 the data partition would be overlaid too, and recordings would go to memory.
    grep -q overlayroot= "$root/boot/firmware/cmdline.txt" || sed -i '1s/^/overlayroot=tmpfs:recurse=0 /' "$root/boot/firmware/cmdline.txt"
fi
if [ -e "$root/sys/module/g_ether" ]; then
    echo "From the next boot the USB port is the box's link, and no longer a network. Log in by Wi-Fi or Ethernet."
fi
echo "airgist is installed. Reboot, then run: airgist-box doctor"
