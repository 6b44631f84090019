#!/bin/bash
# boot_arm64.sh GUEST SCRIPT FILE...
#
# Boots an emulated arm64 machine, runs the shell script SCRIPT there, and fails if that does. GUEST
# is a folder with the files of Debian's kernel and of busybox-static. The machine has each FILE, and
# the libraries that the programs among them need, at the same paths as here.
set -euo pipefail

guest=$1 script=$2
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
root=$work/root
mkdir -p "$root"/{bin,dev,proc,tmp}

for file in "${@:3}"; do
  echo "$file"
  [[ $file != *.so ]] || continue
  qemu-aarch64 /lib/ld-linux-aarch64.so.1 --list "$file" | sed -nE 's|^[^/]*(/.*) \(0x.*|\1|p'
done | sort -u | xargs -d '\n' cp --dereference --parents --target-directory="$root"
find "$guest" -path '*/bin/busybox' -type f -exec cp {} "$root/bin" \;

cat >"$root/init" <<END
#!/bin/busybox sh
/bin/busybox --install /bin
mount -t proc proc /proc
mount -t devtmpfs dev /dev
uname -srm
sh -eo pipefail /script && echo "The script succeeded."
poweroff -f
END
chmod +x "$root/init"
echo "$script" >"$root/script"
(cd "$root" && find . | cpio --quiet --create --format=newc) >"$work/initramfs"

qemu-system-aarch64 -machine virt -cpu max,pauth-impdef=on,sve=off -smp 2 -m 2G \
  -nodefaults -display none -serial stdio -no-reboot \
  -kernel "$guest"/boot/vmlinuz-* -initrd "$work/initramfs" \
  -append 'console=ttyAMA0 quiet panic=-1' </dev/null | tee "$work/console"
grep -q '^The script succeeded' "$work/console"
