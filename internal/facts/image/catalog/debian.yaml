# Listings are those of debootstrap's minbase for 11, 12 and 13, with the further packages that the images' manifests
# name. The slim variants differ only in documentation and locales.
repositories:
  - docker.io/library/debian
  - public.ecr.aws/docker/library/debian
  - ecr-public.aws.com/docker/library/debian
  - mirror.gcr.io/library/debian
  - mirror.gcr.io/debian
entries:
  - name: "10"
    tags: ["{10..10}", "{10..10}-slim", buster, buster-slim, "buster-{20190708..20241231}", "buster-{20190708..20241231}-slim"]
    source: &source https://github.com/debuerreotype/docker-debian-artifacts
    from: [debian/split, debian/zoneinfo]
    tools: {shell: dash, gnu: true, coreutils: "8.30"}
  - tags: ["{11..11}", "{11..11}-slim", bullseye, bullseye-slim, "bullseye-{20210816..20991231}", "bullseye-{20210816..20991231}-slim"]
    source: *source
    from: [debian/split, debian/zoneinfo, debian/minimal, debian/libraries]
    tools: {shell: dash, gnu: true, coreutils: "8.32"}
    accounts:
      complete: true
      users:
        - {name: gnats, uid: 41, gid: 41, home: /var/lib/gnats}
        - {name: _apt, uid: 100, gid: 65534, home: /nonexistent}
      groups: {gnats: 41}
  - tags: ["{12..12}", "{12..12}-slim", bookworm, bookworm-slim, "bookworm-{20230612..20991231}", "bookworm-{20230612..20991231}-slim"]
    source: *source
    from: [debian/12-open, debian/minimal, debian/libraries]
    accounts: &apt
      complete: true
      users:
        - {name: _apt, uid: 42, gid: 65534, home: /nonexistent}
  - tags: ["{13..13}", "{13..13}-slim", trixie, trixie-slim, "trixie-{20250811..20991231}", "trixie-{20250811..20991231}-slim", latest]
    source: *source
    from: [debian/merged, debian/zoneinfo, debian/minimal, debian/libraries]
    tools: {shell: dash, pipefail: true, gnu: true, coreutils: "9.7"}
    accounts: *apt

  # Debian 12 for an image that adds unknown packages.
  - name: 12-open
    source: *source
    from: [debian/merged, debian/zoneinfo]
    tools: {shell: dash, gnu: true, coreutils: "9.1"}

  # Up to 11, /bin, /sbin and /lib are directories of their own.
  - name: split
    source: *source
    from: [debian/base]
    args: {usr: ""}
    files: |
      /
        dir: lib sbin
      /bin
        script interpreter=/bin/sh: which
      /usr/bin
        link to=/bin/touch: touch
        link to=/bin/which: which

  - name: merged
    source: *source
    from: [debian/base]
    args: {usr: /usr}
    files: |
      /
        link to=usr/bin: bin
        link to=usr/lib: lib
        link to=usr/sbin: sbin
      /usr/bin
        # A script, which later releases reach through the alternatives system.
        exec: which

  - name: zoneinfo
    source: *source
    files: |
      /etc
        link to=/usr/share/zoneinfo/Etc/UTC: localtime
      /usr/share/zoneinfo/Etc
        file: UTC

  # The essential programs, which Ubuntu shares.
  - name: base
    source: *source
    config:
      cmd: [bash]
      env: ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"]
    accounts:
      users:
        - {name: root, uid: 0, gid: 0, home: /root}
        - {name: daemon, uid: 1, gid: 1, home: /usr/sbin}
        - {name: bin, uid: 2, gid: 2, home: /bin}
        - {name: sys, uid: 3, gid: 3, home: /dev}
        - {name: sync, uid: 4, gid: 65534, home: /bin}
        - {name: games, uid: 5, gid: 60, home: /usr/games}
        - {name: man, uid: 6, gid: 12, home: /var/cache/man}
        - {name: lp, uid: 7, gid: 7, home: /var/spool/lpd}
        - {name: mail, uid: 8, gid: 8, home: /var/mail}
        - {name: news, uid: 9, gid: 9, home: /var/spool/news}
        - {name: uucp, uid: 10, gid: 10, home: /var/spool/uucp}
        - {name: proxy, uid: 13, gid: 13, home: /bin}
        - {name: www-data, uid: 33, gid: 33, home: /var/www}
        - {name: backup, uid: 34, gid: 34, home: /var/backups}
        - {name: list, uid: 38, gid: 38, home: /var/list}
        - {name: irc, uid: 39, gid: 39, home: /run/ircd}
        - {name: nobody, uid: 65534, gid: 65534, home: /nonexistent}
      groups: {
        root: 0, daemon: 1, bin: 2, sys: 3, adm: 4, tty: 5, disk: 6, lp: 7, mail: 8, news: 9, uucp: 10, man: 12,
        proxy: 13, kmem: 15, dialout: 20, fax: 21, voice: 22, cdrom: 24, floppy: 25, tape: 26, sudo: 27, audio: 29,
        dip: 30, www-data: 33, backup: 34, operator: 37, list: 38, irc: 39, src: 40, shadow: 42, utmp: 43, video: 44,
        sasl: 45, plugdev: 46, staff: 50, games: 60, users: 100, nogroup: 65534,
      }
    files: |
      / complete
        dir: boot dev etc home media mnt opt proc run srv sys usr var
        dir mode=700: root
        dir mode=1777: tmp
        maybe: lib32 lib64 libo32 libx32
      /etc
        file: debian_version group passwd
      /etc/alternatives
        link to=/usr/bin/mawk: awk
      /var
        dir: cache lib log
        dir mode=1777: tmp
        link to=/run: run
        link to=/run/lock: lock
      /run
        dir mode=1777: lock
      /usr complete
        dir: games include lib sbin share src
        maybe: lib32 lib64 libexec libo32 libx32
      /usr/local complete
        dir: etc games include lib share src
        maybe: libexec man
      /usr/local/bin complete
      /usr/local/sbin complete
      ${usr}/bin
        elf loader=/lib64/ld-linux-x86-64.so.2: bash cat chgrp chmod chown cp dash date dd df dir echo false grep gzip
        elf loader=/lib64/ld-linux-x86-64.so.2: hostname ln ls mkdir mknod mktemp mv pwd readlink rm rmdir sed sleep
        elf loader=/lib64/ld-linux-x86-64.so.2: stty sync tar touch true uname vdir
        script interpreter=/bin/sh: egrep fgrep gunzip gzexe zcat zcmp zdiff zegrep zfgrep zforce zgrep zless zmore znew
      ${usr}/sbin
        elf loader=/lib64/ld-linux-x86-64.so.2: start-stop-daemon
      /usr/bin
        elf loader=/lib64/ld-linux-x86-64.so.2: [ apt apt-cache apt-cdrom apt-config apt-get apt-mark arch b2sum base32
        elf loader=/lib64/ld-linux-x86-64.so.2: base64 basename basenc chcon cksum clear_console cmp comm csplit cut
        elf loader=/lib64/ld-linux-x86-64.so.2: diff diff3 dircolors dirname dpkg dpkg-deb dpkg-divert dpkg-query
        elf loader=/lib64/ld-linux-x86-64.so.2: dpkg-split dpkg-statoverride dpkg-trigger du env expand expr factor find
        elf loader=/lib64/ld-linux-x86-64.so.2: flock fmt fold getent getopt groups head hostid id install join link
        elf loader=/lib64/ld-linux-x86-64.so.2: logname mawk md5sum mkfifo nice nl nohup nproc nsenter numfmt od paste
        elf loader=/lib64/ld-linux-x86-64.so.2: pathchk perl pinky pr printenv printf ptx realpath runcon sdiff seq
        elf loader=/lib64/ld-linux-x86-64.so.2: setpriv sha1sum sha224sum sha256sum sha384sum sha512sum shred shuf sort
        elf loader=/lib64/ld-linux-x86-64.so.2: split stat stdbuf sum tac tail tee test timeout tr truncate tsort tty
        elf loader=/lib64/ld-linux-x86-64.so.2: unexpand uniq unlink update-alternatives users wc who whoami xargs yes
        exec: bashbug dpkg-realpath
        script interpreter=/bin/sh: dpkg-maintscript-helper rgrep
      /usr/sbin
        elf loader=/lib64/ld-linux-x86-64.so.2: chroot rmt-tar
        script interpreter=/bin/sh: tarcat
      ${usr}/bin
        link to=dash: sh
      /usr/bin
        link to=/etc/alternatives/awk: awk

  # Closes the listings: beyond the base, there is only what some release or architecture has.
  - name: minimal
    source: *source
    files: |
      /home complete
      /mnt complete
      /opt complete
      /srv complete
      /tmp complete
      ${usr}/bin complete
        maybe: dmesg dnsdomainname domainname findmnt login lsblk more mount mountpoint nisdomainname pidof rbash
        maybe: run-parts su tempfile umount uncompress wdctl ypdomainname
      ${usr}/sbin complete
        maybe: agetty badblocks blkdiscard blkid blkzone blockdev chcpu ctrlaltdel debugfs dumpe2fs e2fsck e2image
        maybe: e2label e2mmpstatus e2scrub e2scrub_all e2undo findfs fsck fsck.cramfs fsck.ext2 fsck.ext3 fsck.ext4
        maybe: fsck.minix fsfreeze fstab-decode fstrim getty hwclock initctl installkernel isosize killall5 ldconfig
        maybe: logsave losetup mke2fs mkfs mkfs.bfs mkfs.cramfs mkfs.ext2 mkfs.ext3 mkfs.ext4 mkfs.minix
        maybe: mkhomedir_helper mkswap pivot_root raw resize2fs runuser shadowconfig sulogin swaplabel swapoff swapon
        maybe: switch_root tune2fs unix_chkpwd unix_update wipefs zramctl
      /usr/bin complete
        maybe: addpart apt-key bits captoinfo catchsegv chage chattr chfn choom chrt chsh clear coresched
        maybe: deb-systemd-helper deb-systemd-invoke debconf debconf-apt-progress debconf-communicate debconf-copydb
        maybe: debconf-escape debconf-set-selections debconf-show delpart enosys exch expiry fadvise faillog fallocate
        maybe: fincore getconf gpasswd gpgv hardlink i386 iconv infocmp infotocap ionice ipcmk ipcrm ipcs ischroot last
        maybe: lastb lastlog ld.so ldd linux32 linux64 locale localedef logger lsattr lscpu lsfd lsipc lsirq lslocks
        maybe: lslogins lsmem lsns mcookie md5sum.textutils mesg mips mips32 mips64 namei nawk newgrp pager partx passwd
        maybe: perl5.32.1 perl5.36.0 perl5.40.1 pipesz pldd ppc ppc32 ppc64 prlimit rename.ul renice reset resizepart
        maybe: rev s390 s390x savelog script scriptlive scriptreplay setarch setsid setterm sg sqv tabs taskset tic toe
        maybe: tput tset tzselect uclampset unshare utmpdump waitpid wall whereis which.debianutils x86_64 zdump
      /usr/sbin complete
        maybe: add-shell addgroup adduser blkpr chgpasswd chmem chpasswd cpgr cppw delgroup deluser dpkg-fsys-usrunmess
        maybe: dpkg-preconfigure dpkg-reconfigure e2freefrag e4crypt e4defrag faillock fdformat filefrag groupadd
        maybe: groupdel groupmems groupmod grpck grpconv grpunconv iconvconfig invoke-rc.d ldattach mklost+found
        maybe: newusers nologin pam-auth-update pam_getenv pam_namespace_helper pam_timestamp_check policy-rc.d pwck
        maybe: pwconv pwhistory_helper pwunconv readprofile remove-shell rmt rtcwake service tzconfig update-passwd
        maybe: update-rc.d update-shells useradd userdel usermod vigr vipw zic

  # Shows that musl's loader is not there.
  - name: libraries
    source: *source
    files: |
      ${usr}/lib complete
        maybe: aarch64-linux-gnu apt arm-linux-gnueabi arm-linux-gnueabihf dpkg i386-linux-gnu init
        maybe: ld-linux-aarch64.so.1 ld-linux-armhf.so.3 ld-linux-riscv64-lp64d.so.1 ld-linux.so.2 ld-linux.so.3 ld.so.1
        maybe: ld64.so.1 locale lsb mime mips64el-linux-gnuabi64 os-release powerpc64le-linux-gnu riscv64-linux-gnu
        maybe: s390x-linux-gnu systemd terminfo tmpfiles.d udev x86_64-linux-gnu

  # What ca-certificates and GnuPG bring.
  - name: gnupg
    source: &packages https://packages.debian.org/stable/
    files: |
      /etc/ssl/certs
        file: ca-certificates.crt
      /usr/bin
        maybe: c_rehash dirmngr dirmngr-client gpg gpg-agent gpg-connect-agent gpg-wks-server gpg-zip gpg2 gpgcompose
        maybe: gpgconf gpgparsemail gpgsm gpgsplit gpgtar kbxutil lspgpot migrate-pubring-from-classic-gpg openssl
        maybe: pinentry pinentry-curses watchgnupg
      /usr/sbin
        maybe: addgnupghome applygnupgdefaults update-ca-certificates

  # What git, git-lfs, tini and connect-proxy bring with the packages that they recommend.
  - name: git
    source: *packages
    from: [debian/gnupg]
    files: |
      /usr/bin
        maybe: connect connect-proxy corelist cpan cpan5.32-x86_64-linux-gnu cpan5.36-x86_64-linux-gnu
        maybe: cpan5.40-x86_64-linux-gnu enc2xs encguess git-lfs git-receive-pack git-shell git-upload-archive
        maybe: git-upload-pack h2ph h2xs instmodsh json_pp less lessecho lessfile lesskey lesspipe libnetcfg patch
        maybe: perl5.32-x86_64-linux-gnu perl5.36-x86_64-linux-gnu perl5.40-x86_64-linux-gnu perlbug perldoc perlivp
        maybe: perlthanks piconv pl2pm pod2html pod2man pod2text pod2usage podchecker prove ptar ptardiff ptargrep rcp
        maybe: rlogin rsh scalar scp select-editor sensible-browser sensible-editor sensible-pager sensible-terminal
        maybe: sftp shasum slogin splain ssh ssh-add ssh-agent ssh-argv0 ssh-copy-id ssh-keygen ssh-keyscan streamzip
        maybe: tini tini-static xauth xsubpp zipdetails
        elf loader=/lib64/ld-linux-x86-64.so.2: git
