# Listings are those of the minirootfs archives of 3.8 to 3.20 and of edge before 3.21, on every architecture.
repositories:
  - docker.io/library/alpine
  - public.ecr.aws/docker/library/alpine
  - ecr-public.aws.com/docker/library/alpine
  - mirror.gcr.io/library/alpine
  - mirror.gcr.io/alpine
entries:
  - tags: ["{3.8..3.8}"]
    source: &source https://github.com/alpinelinux/docker-alpine
    from: [alpine/minimal]
    tools: {shell: ash, busybox: 1.28.4}
  - tags: ["{3.9..3.9}"]
    source: *source
    from: [alpine/minimal]
    tools: {shell: ash, busybox: 1.29.3}
  - tags: ["{3.10..3.10}"]
    source: *source
    from: [alpine/minimal]
    tools: {shell: ash, busybox: 1.30.1}
  - name: "3.12"
    tags: ["{3.11..3.12}"]
    source: *source
    from: [alpine/minimal]
    tools: {shell: ash, busybox: 1.31.1}
  - tags: ["{3.13..3.13}"]
    source: *source
    from: [alpine/minimal, alpine/roots]
    tools: {shell: ash, busybox: 1.32.1}
  - name: "3.14"
    tags: ["{3.14..3.14}"]
    source: *source
    from: [alpine/minimal, alpine/roots]
    tools: {shell: ash, busybox: 1.33.1}
  - name: "3.15"
    tags: ["{3.15..3.15}"]
    source: *source
    from: [alpine/minimal, alpine/roots]
    tools: {shell: ash, busybox: 1.34.1}
  - name: "3.16"
    tags: ["{3.16..3.17}"]
    source: *source
    from: [alpine/minimal, alpine/roots]
    tools: {shell: ash, busybox: 1.35.0}
  - name: "3.18"
    tags: ["{3.18..3.19}"]
    source: *source
    from: [alpine/minimal, alpine/roots]
    tools: {shell: ash, busybox: "1.36"}
  - name: "3.20"
    tags: ["{3.20..3.20}"]
    source: *source
    from: [alpine/minimal, alpine/roots]
    tools: {shell: ash, busybox: 1.36.1}
    accounts:
      complete: true
      users:
        - {name: root, uid: 0, gid: 0, groups: [0, 1, 2, 3, 4, 6, 10, 11, 20, 26, 27], home: /root}
        - {name: bin, uid: 1, gid: 1, groups: [1, 2, 3], home: /bin}
        - {name: daemon, uid: 2, gid: 2, groups: [1, 2, 4], home: /sbin}
        - {name: lp, uid: 4, gid: 7, groups: [7], home: /var/spool/lpd}
        - {name: sync, uid: 5, gid: 0, home: /sbin}
        - {name: shutdown, uid: 6, gid: 0, home: /sbin}
        - {name: halt, uid: 7, gid: 0, home: /sbin}
        - {name: mail, uid: 8, gid: 12, groups: [12], home: /var/mail}
        - {name: news, uid: 9, gid: 13, groups: [13], home: /usr/lib/news}
        - {name: uucp, uid: 10, gid: 14, groups: [14], home: /var/spool/uucppublic}
        - {name: cron, uid: 16, gid: 16, groups: [16], home: /var/spool/cron}
        - {name: ftp, uid: 21, gid: 21, home: /var/lib/ftp}
        - {name: sshd, uid: 22, gid: 22, home: /dev/null}
        - {name: games, uid: 35, gid: 35, groups: [100], home: /usr/games}
        - {name: ntp, uid: 123, gid: 123, home: /var/empty}
        - {name: guest, uid: 405, gid: 100, home: /dev/null}
        - {name: nobody, uid: 65534, gid: 65534, home: /}
      groups: {
        root: 0, bin: 1, daemon: 2, sys: 3, adm: 4, tty: 5, disk: 6, lp: 7, kmem: 9, wheel: 10, floppy: 11, mail: 12,
        news: 13, uucp: 14, cron: 16, audio: 18, cdrom: 19, dialout: 20, ftp: 21, sshd: 22, input: 23, tape: 26,
        video: 27, netdev: 28, kvm: 34, games: 35, shadow: 42, www-data: 82, users: 100, ntp: 123, abuild: 300,
        utmp: 406, ping: 999, nogroup: 65533, nobody: 65534,
      }

  # These releases are known by their packages, not by a listing. Their BusyBox may have any of its usual applets.
  - name: "3.21"
    tags: ["{3.21..3.24}", latest]
    source: https://github.com/docker-library/repo-info/tree/master/repos/alpine/local
    from: [alpine/3.20]
    tools: {shell: ash, busybox: 1.37.0}
    files: |
      /var
        link to=../run: run
      /bin
        maybe: base32 cttyhack hush mt resume rpm scriptreplay setarch uncompress
      /sbin
        maybe: bootchartd devmem freeramdisk fsck.minix makedevs mke2fs mkfs.ext2 mkfs.minix run-init runlevel
        maybe: start-stop-daemon sulogin tc uevent
      /usr/bin
        maybe: ar ascii chpst chrt crc32 dpkg dpkg-deb envdir envuidgid fgconsole ftpget ftpput getfattr hexedit logname
        maybe: lpq lpr lsscsi man netcat rpm2cpio runsv runsvdir rx script setfattr setuidgid softlimit sv svc svok
        maybe: taskset tcpsvd telnet tftp ts tsort udpsvd users w wall
      /usr/sbin
        maybe: chat dhcprelay dnsd fakeidentd fsfreeze ftpd httpd i2cdetect i2cdump i2cget i2cset i2ctransfer ifplugd
        maybe: inetd lpd mim popmaildir rtcwake seedrng svlogd telnetd tftpd ubiattach ubidetach ubimkvol ubirename
        maybe: ubirmvol ubirsvol ubiupdatevol udhcpd

  # What every release has. An image that adds unknown packages builds on this.
  - name: base
    source: *source
    config:
      cmd: [/bin/sh]
      env: ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"]
    tools: {shell: ash}
    accounts:
      users:
        - {name: root, uid: 0, gid: 0, groups: [0, 1, 2, 3, 4, 6, 10, 11, 20, 26, 27], home: /root}
        - {name: guest, uid: 405, gid: 100, home: /dev/null}
        - {name: nobody, uid: 65534, gid: 65534, home: /}
      groups: {root: 0, users: 100, nogroup: 65533, nobody: 65534}
    files: |
      / complete
        dir: bin dev etc home lib media mnt run sbin srv sys usr var
        dir mode=555: proc
        dir mode=700: root
        dir mode=1777: tmp
        maybe: opt
      /etc
        file: alpine-release group passwd
      /var
        dir: cache lib log
        dir mode=1777: tmp
        link to=/run: run
      /usr complete
        dir: lib share
        maybe: include libexec
      /usr/local complete
        dir: lib share
      /usr/local/bin complete
      /bin
        elf loader=/lib/ld-musl-x86_64.so.1 busybox: busybox
        link to=/bin/busybox: arch ash base64 bbconfig cat chgrp chmod chown cp date dd df dmesg dnsdomainname dumpkmap
        link to=/bin/busybox: echo egrep false fatattr fdflush fgrep fsync getopt grep gunzip gzip hostname ionice
        link to=/bin/busybox: iostat ipcalc kbd_mode kill link linux32 linux64 ln login ls lzop makemime mkdir mknod
        link to=/bin/busybox: mktemp more mount mountpoint mpstat mv netstat nice pidof ping ping6 pipe_progress
        link to=/bin/busybox: printenv ps pwd reformime rev rm rmdir run-parts sed setpriv setserial sh sleep stat stty
        link to=/bin/busybox: su sync tar touch true umount uname usleep watch zcat
      /sbin
        elf loader=/lib/ld-musl-x86_64.so.1: apk
        link to=/bin/busybox: acpid adjtimex arp blkid blockdev depmod fbsplash fdisk findfs fsck fstrim getty halt
        link to=/bin/busybox: hwclock ifconfig ifdown ifenslave ifup init inotifyd insmod ip ipaddr iplink ipneigh
        link to=/bin/busybox: iproute iprule iptunnel klogd loadkmap logread losetup lsmod mdev mkdosfs mkfs.vfat mkswap
        link to=/bin/busybox: modinfo modprobe nameif nologin poweroff raidautorun reboot rmmod route setconsole
        link to=/bin/busybox: slattach swapoff swapon switch_root sysctl syslogd tunctl udhcpc vconfig watchdog
      /usr/bin
        elf loader=/lib/ld-musl-x86_64.so.1: getconf getent iconv scanelf ssl_client
        link to=/bin/busybox: [ [[ awk basename beep blkdiscard bunzip2 bzcat bzip2 cal chvt cksum clear cmp comm cpio
        link to=/bin/busybox: crontab cryptpw cut dc deallocvt diff dirname dos2unix du eject env expand expr factor
        link to=/bin/busybox: fallocate find flock fold free fuser groups hd head hexdump hostid id install ipcrm ipcs
        link to=/bin/busybox: killall less logger lsof lsusb lzcat lzma lzopcat md5sum mesg microcom mkfifo mkpasswd nc
        link to=/bin/busybox: nl nmeter nohup nproc nsenter nslookup od openvt passwd paste pgrep pkill pmap printf
        link to=/bin/busybox: pscan pstree pwdx readlink realpath renice reset resize seq setkeycodes setsid sha1sum
        link to=/bin/busybox: sha256sum sha3sum sha512sum showkey shred shuf sort split strings sum tac tail tee test
        link to=/bin/busybox: time timeout top tr traceroute traceroute6 truncate tty ttysize udhcpc6 unexpand uniq
        link to=/bin/busybox: unix2dos unlink unlzma unlzop unshare unxz unzip uptime uudecode uuencode vi vlock volname
        link to=/bin/busybox: wc wget which whoami whois xargs xxd xzcat yes
      /usr/sbin
        link to=/bin/busybox: add-shell addgroup adduser arping brctl chpasswd chroot crond delgroup deluser ether-wake
        link to=/bin/busybox: fbset killall5 loadfont nanddump nandwrite nbd-client ntpd partprobe rdate rdev readahead
        link to=/bin/busybox: remove-shell rfkill sendmail setfont setlogcons

  # Closes the listings: beyond the base, there is only what some release has.
  - name: minimal
    source: *source
    from: [alpine/base]
    files: |
      /home complete
      /mnt complete
      /root complete
      /srv complete
      /tmp complete
      /bin complete
        maybe: chattr conspy ed lsattr
      /sbin complete
        maybe: hdparm ldconfig mkmntdirs pivot_root zcip
      /usr/bin complete
        maybe: bc dumpleases last ldd patch smemcap tree who xz
      /usr/sbin complete
        maybe: fdformat lspci powertop readprofile

  - name: roots
    source: *source
    files: |
      /opt complete
      /etc/ssl
        link to=certs/ca-certificates.crt: cert.pem
      /etc/ssl/certs
        file: ca-certificates.crt
