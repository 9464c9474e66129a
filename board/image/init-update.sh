# shellcheck shell=dash disable=SC2154 # init defines the other variables
# The part of init that only an update's initramfs has. The update's system is a file.
# src/manage/update/choice.c writes the files that tell the firmware which system to start.
TRIAL_MOST_S=900 # well over the time that kmspin-trial.service allows
read -r update </update-id
PREFIX_FILE=/drive/system.txt
LASTING_ENTRY=/drive/loader/entries/kmspin-$update.conf
deadline=

# A USB stick with a copy of the drive's files has no factory system.
is_own_disk() {
    [ "$(head -c 4 "$disk$FACTORY")" = hsqs ] && mount_drive /drive &&
        [ -d "/drive/systems/$update" ] && return
    umount /drive 2>/dev/null
    return 1
}

# usage: overwrite FILE TEXT
# Keeps the file's size, so that only its own sector changes.
overwrite() {
    size=$(wc -c <"$1")
    { echo "$2" && yes ''; } | head -c "$size" >/text
    mount -o remount,rw,noatime /drive && dd if=/text of="$1" bs=4096 conv=notrunc,fsync 2>/dev/null
    mount -o remount,ro /drive
    cmp -s /text "$1"
}

is_chosen_for_good() {
    [ -e "$LASTING_ENTRY" ] ||
        { grep -qs "^os_prefix=systems/$update/" $PREFIX_FILE && ! grep -q '^#after_trial' $PREFIX_FILE; }
}

# Whatever happens from here on, the next start is the old system's. A PC's boot loader has seen to
# that already. The restart at the deadline does not depend on anything in the new system.
begin_trial() {
    ! grep -qs '^#after_trial' $PREFIX_FILE ||
        overwrite $PREFIX_FILE "$(sed -n 's/^#after_trial *//p' $PREFIX_FILE)"
    reboot -d $TRIAL_MOST_S -f </dev/null >/dev/null 2>&1 &
    deadline=$!
}

# Only the factory system's e2fsck is at hand. A worn SD card that has become read-only cannot
# replay its journal, and the update's file is older than anything in that journal.
mount_data() {
    mount_ext4 "$disk$DATA" /data && return
    mount -t squashfs -o ro "$disk$FACTORY" /root && mount --bind /dev /root/dev && mend "$disk$DATA"
    umount /root/dev /root
    mount_ext4 "$disk$DATA" /data || mount -t ext4 -o ro,noload "$disk$DATA" /data
}

choose_factory() {
    if [ -e "$LASTING_ENTRY" ]; then
        overwrite "$LASTING_ENTRY" ''
    else
        overwrite $PREFIX_FILE ''
    fi
}

# A card from before there were updates has its first update on the drive.
mount_update() {
    is_chosen_for_good || begin_trial
    if mount_system "/drive/systems/$update/system.squashfs" ||
        { mount_data && mount_system "/data/systems/$update.squashfs"; }; then
        umount -l /drive /data 2>/dev/null
        return
    fi
    echo "<3>kmspin: the update's system cannot be read" >/dev/kmsg
    if [ "$deadline" ] || choose_factory; then
        reboot -f
    fi
    await false "The update cannot be read, and the card or stick cannot be written. Copy your" \
        "pictures off it, and write the image to a new card."
}

# src/common/base/image.h names these marks.
leave_marks() {
    : >/root/var/lib/kmspin-updated
    [ -z "$deadline" ] || echo "$deadline" >/root/var/lib/kmspin-on-trial
}
