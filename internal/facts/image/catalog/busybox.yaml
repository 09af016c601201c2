# Listings are those of the root file systems of 1.33, 1.37 and 1.38. The images are built with BusyBox's
# default configuration, so the applets of other versions are those that its source enables by default.
repositories:
  - docker.io/library/busybox
  - public.ecr.aws/docker/library/busybox
  - ecr-public.aws.com/docker/library/busybox
  - mirror.gcr.io/library/busybox
  - mirror.gcr.io/busybox
entries:
  - tags: ["{1.28..1.28}", "{1.28..1.28}-uclibc", "{1.28..1.28}-musl"]
    source: &source https://github.com/docker-library/busybox
    from: [busybox/static]
    tools: {shell: ash, busybox: "1.28"}
  - tags: ["{1.28..1.28}-glibc"]
    source: *source
    from: [busybox/glibc]
    tools: {shell: ash, busybox: "1.28"}
  - tags: ["{1.29..1.29}", "{1.29..1.29}-uclibc", "{1.29..1.29}-musl"]
    source: *source
    from: [busybox/static]
    tools: {shell: ash, busybox: "1.29"}
  - tags: ["{1.29..1.29}-glibc"]
    source: *source
    from: [busybox/glibc]
    tools: {shell: ash, busybox: "1.29"}
  - tags: ["{1.30..1.30}", "{1.30..1.30}-uclibc", "{1.30..1.30}-musl"]
    source: *source
    from: [busybox/static]
    tools: {shell: ash, busybox: "1.30"}
  - tags: ["{1.30..1.30}-glibc"]
    source: *source
    from: [busybox/glibc]
    tools: {shell: ash, busybox: "1.30"}
  - tags: ["{1.31..1.31}", "{1.31..1.31}-uclibc", "{1.31..1.31}-musl"]
    source: *source
    from: [busybox/static]
    tools: {shell: ash, busybox: "1.31"}
  - tags: ["{1.31..1.31}-glibc"]
    source: *source
    from: [busybox/glibc]
    tools: {shell: ash, busybox: "1.31"}
  - tags: ["{1.32..1.32}", "{1.32..1.32}-uclibc", "{1.32..1.32}-musl"]
    source: *source
    from: [busybox/static]
    tools: {shell: ash, busybox: "1.32"}
  - tags: ["{1.32..1.32}-glibc"]
    source: *source
    from: [busybox/glibc]
    tools: {shell: ash, busybox: "1.32"}
  - tags: ["{1.33..1.33}", "{1.33..1.33}-uclibc", "{1.33..1.33}-musl"]
    source: *source
    from: [busybox/static]
    tools: {shell: ash, busybox: "1.33"}
  - tags: ["{1.33..1.33}-glibc"]
    source: *source
    from: [busybox/glibc]
    tools: {shell: ash, busybox: "1.33"}
  - tags: ["{1.34..1.34}-uclibc", "{1.34..1.34}-musl"]
    source: *source
    from: [busybox/static, busybox/maybe-env]
    tools: {shell: ash, busybox: "1.34"}
  - tags: ["{1.34..1.34}-glibc"]
    source: *source
    from: [busybox/glibc, busybox/maybe-env]
    tools: {shell: ash, busybox: "1.34"}
  - tags: ["{1.34..1.34}"]
    source: *source
    from: [busybox/either, busybox/maybe-env]
    tools: {shell: ash, busybox: "1.34"}
  - tags: ["{1.35..1.35}-uclibc", "{1.35..1.35}-musl"]
    source: *source
    from: [busybox/static, busybox/maybe-env]
    tools: {shell: ash, busybox: 1.35.0}
  - tags: ["{1.35..1.35}-glibc"]
    source: *source
    from: [busybox/glibc, busybox/maybe-env]
    tools: {shell: ash, busybox: 1.35.0}
  - tags: ["{1.35..1.35}"]
    source: *source
    from: [busybox/either, busybox/maybe-env]
    tools: {shell: ash, busybox: 1.35.0}
  - tags: ["{1.36..1.36}-uclibc", "{1.36..1.36}-musl"]
    source: *source
    from: [busybox/static, busybox/env]
    tools: {shell: ash, busybox: "1.36"}
  - tags: ["{1.36..1.36}", "{1.36..1.36}-glibc"]
    source: *source
    from: [busybox/glibc, busybox/env]
    tools: {shell: ash, busybox: "1.36"}
  - tags: ["{1.37..1.37}-uclibc", "{1.37..1.37}-musl"]
    source: *source
    from: [busybox/static, busybox/env]
    tools: {shell: ash, busybox: 1.37.0}
  - tags: ["{1.37..1.37}", "{1.37..1.37}-glibc"]
    source: *source
    from: [busybox/glibc, busybox/env]
    tools: {shell: ash, busybox: 1.37.0}
  - tags: ["{1.38..1.38}-uclibc", "{1.38..1.38}-musl"]
    source: *source
    from: [busybox/static, busybox/env]
    tools: {shell: ash, busybox: 1.38.0}
  - tags: ["{1.38..1.38}", "{1.38..1.38}-glibc", latest]
    source: *source
    from: [busybox/glibc, busybox/env]
    tools: {shell: ash, busybox: 1.38.0}

  - name: static
    source: *source
    from: [busybox/base]
    args: {linkage: static}

  - name: glibc
    source: *source
    from: [busybox/base]
    args: {linkage: loader=/lib64/ld-linux-x86-64.so.2}
    files: |
      /
        link to=lib: lib64
      /lib complete
        elf: libc.so.6
        maybe: ld-linux-aarch64.so.1 ld-linux-armhf.so.3 ld-linux-riscv64-lp64d.so.1 ld-linux-x86-64.so.2 ld-linux.so.2
        maybe: ld-linux.so.3 ld.so.1 ld64.so.1 ld64.so.2 libm.so.6 libnsl.so.1 libnss_compat.so.2 libnss_dns.so.2
        maybe: libnss_files.so.2 libnss_hesiod.so.2 libnss_nis.so.2 libnss_nisplus.so.2 libpthread.so.0 libresolv.so.2

  # In December 2022 the plain tags of 1.34 and 1.35 moved from uClibc to glibc, and gained /usr/bin/env.
  - name: either
    source: https://github.com/docker-library/busybox/commit/4858368
    from: [busybox/base]
    args: {linkage: ""}
    files: |
      /
        maybe: lib lib64

  - name: maybe-env
    source: &env https://github.com/docker-library/busybox/commit/c6062f2
    files: |
      /usr/bin complete
        maybe: env

  - name: env
    source: *env
    files: |
      /usr/bin complete
        link to=../../bin/env: env

  # The applets are hard links to one program, so a copy of any of them works by itself.
  - name: base
    source: *source
    config:
      cmd: [sh]
      env: ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"]
    accounts:
      complete: true
      users:
        - {name: root, uid: 0, gid: 0, groups: [10], home: /root}
        - {name: daemon, uid: 1, gid: 1, home: /usr/sbin}
        - {name: bin, uid: 2, gid: 2, home: /bin}
        - {name: sys, uid: 3, gid: 3, home: /dev}
        - {name: sync, uid: 4, gid: 100, home: /bin}
        - {name: mail, uid: 8, gid: 8, home: /var/spool/mail}
        - {name: www-data, uid: 33, gid: 33, home: /var/www}
        - {name: operator, uid: 37, gid: 37, home: /var}
        - {name: nobody, uid: 65534, gid: 65534, home: /home}
      groups: {
        root: 0, daemon: 1, bin: 2, sys: 3, adm: 4, tty: 5, disk: 6, lp: 7, mail: 8, kmem: 9, wheel: 10, cdrom: 11,
        dialout: 18, floppy: 19, video: 28, audio: 29, tape: 32, www-data: 33, operator: 37, utmp: 43, plugdev: 46,
        staff: 50, lock: 54, netdev: 82, users: 100, nobody: 65534, nogroup: 65534,
      }
    files: |
      / complete
        dir: bin dev etc usr var
        dir mode=700: root
        dir mode=1777: tmp
        dir uid=65534 gid=65534: home
      /home complete
      /root complete
      /tmp complete
      /etc complete
        dir: network
        file: localtime passwd
        file mode=600: shadow
        maybe: group hostname hosts mtab nsswitch.conf resolv.conf
      /var complete
        dir: spool www
      /usr complete
        dir uid=1 gid=1: sbin
      /usr/sbin complete
      /bin complete
        elf ${linkage} busybox: [ [[ acpid add-shell addgroup adduser adjtimex ar arch arp arping ash awk base64
        elf ${linkage} busybox: basename beep blkdiscard blkid blockdev bootchartd brctl bunzip2 busybox bzcat bzip2 cal
        elf ${linkage} busybox: cat chat chattr chgrp chmod chown chpasswd chpst chroot chrt chvt cksum clear cmp comm
        elf ${linkage} busybox: conspy cp cpio crond crontab cryptpw cttyhack cut date dc dd deallocvt delgroup deluser
        elf ${linkage} busybox: depmod devmem df dhcprelay diff dirname dmesg dnsd dnsdomainname dos2unix dpkg dpkg-deb
        elf ${linkage} busybox: du dumpkmap dumpleases echo ed egrep eject env envdir envuidgid ether-wake expand expr
        elf ${linkage} busybox: factor fakeidentd fallocate false fatattr fbset fbsplash fdflush fdformat fdisk
        elf ${linkage} busybox: fgconsole fgrep find findfs flock fold free freeramdisk fsck fsck.minix fsfreeze fstrim
        elf ${linkage} busybox: fsync ftpd ftpget ftpput fuser getopt getty grep groups gunzip gzip halt hd hdparm head
        elf ${linkage} busybox: hexdump hexedit hostid hostname httpd hush hwclock i2cdetect i2cdump i2cget i2cset id
        elf ${linkage} busybox: ifconfig ifdown ifenslave ifplugd ifup inetd init insmod install ionice iostat ip ipaddr
        elf ${linkage} busybox: ipcalc ipcrm ipcs iplink ipneigh iproute iprule iptunnel kbd_mode kill killall killall5
        elf ${linkage} busybox: klogd less link linux32 linux64 linuxrc ln loadfont loadkmap logger login logname
        elf ${linkage} busybox: logread losetup lpd lpq lpr ls lsattr lsmod lsof lspci lsscsi lsusb lzcat lzma lzop
        elf ${linkage} busybox: makedevs makemime man md5sum mdev mesg microcom mkdir mkdosfs mke2fs mkfifo mkfs.ext2
        elf ${linkage} busybox: mkfs.minix mkfs.vfat mknod mkpasswd mkswap mktemp modinfo modprobe more mount mountpoint
        elf ${linkage} busybox: mpstat mt mv nameif nanddump nandwrite nbd-client nc netstat nice nl nmeter nohup nproc
        elf ${linkage} busybox: nsenter nslookup ntpd od openvt partprobe passwd paste patch pgrep pidof ping ping6
        elf ${linkage} busybox: pipe_progress pivot_root pkill pmap popmaildir poweroff powertop printenv printf ps
        elf ${linkage} busybox: pscan pstree pwd pwdx raidautorun rdate rdev readahead readlink readprofile realpath
        elf ${linkage} busybox: reboot reformime remove-shell renice reset resize resume rev rm rmdir rmmod route rpm
        elf ${linkage} busybox: rpm2cpio rtcwake run-init run-parts runsv runsvdir rx script scriptreplay sed sendmail
        elf ${linkage} busybox: seq setarch setconsole setfattr setfont setkeycodes setlogcons setpriv setserial setsid
        elf ${linkage} busybox: setuidgid sh sha1sum sha256sum sha3sum sha512sum showkey shred shuf slattach sleep
        elf ${linkage} busybox: smemcap softlimit sort split ssl_client start-stop-daemon stat strings stty su sulogin
        elf ${linkage} busybox: sum sv svc svlogd swapoff swapon switch_root sync sysctl syslogd tac tail tar taskset
        elf ${linkage} busybox: tcpsvd tee telnet telnetd test tftp tftpd time timeout top touch tr traceroute
        elf ${linkage} busybox: traceroute6 true truncate tty ttysize tunctl ubiattach ubidetach ubimkvol ubirename
        elf ${linkage} busybox: ubirmvol ubirsvol ubiupdatevol udhcpc udhcpd udpsvd uevent umount uname unexpand uniq
        elf ${linkage} busybox: unix2dos unlink unlzma unshare unxz unzip uptime usleep uudecode uuencode vconfig vi
        elf ${linkage} busybox: vlock volname watch watchdog wc wget which whoami whois xargs xxd xz xzcat yes zcat zcip
        maybe: ascii base32 bc crc32 getconf getfattr i2ctransfer inotifyd last lsblk mim nologin nuke runlevel seedrng
        maybe: sha384sum ssl_server svok tc tree ts tsort udhcpc6 users uuidgen vmstat w wall who
