# The images' package lists are Debian's, with procps, sensible-utils and, up to 20.04, bzip2 and fdisk. So their
# programs are bounded by those of the Debian releases before and after them.
repositories:
  - docker.io/library/ubuntu
  - public.ecr.aws/docker/library/ubuntu
  - ecr-public.aws.com/docker/library/ubuntu
  - public.ecr.aws/ubuntu/ubuntu
  - mirror.gcr.io/library/ubuntu
  - mirror.gcr.io/ubuntu
entries:
  - name: "20.04"
    tags: ["20.04", focal, "focal-{20200423..20991231}"]
    source: &manifests https://github.com/tianon/docker-brew-ubuntu-core/tree/dist-amd64
    from: [ubuntu/minimal]
    tools: {shell: dash, gnu: true, coreutils: "8.30"}
  - name: "22.04"
    tags: ["22.04", jammy, "jammy-{20220421..20991231}"]
    source: *manifests
    from: [ubuntu/minimal]
    tools: {shell: dash, gnu: true, coreutils: "8.32"}
  - name: "24.04"
    tags: ["24.04", noble, "noble-{20240423..20991231}"]
    source: &info https://github.com/docker-library/repo-info/tree/master/repos/ubuntu/local
    from: [ubuntu/minimal, ubuntu/user]
    tools: {shell: dash, gnu: true, coreutils: "9.4"}
  # Its utilities are uutils, which no Debian image has, so the program directories stay open.
  - name: "26.04"
    tags: ["26.04", resolute, "resolute-{20260423..20991231}", latest]
    source: *info
    from: [ubuntu/base, ubuntu/user]
    tools: {shell: dash, pipefail: true}
    files: |
      /
        maybe: .rock

  - name: base
    source: *manifests
    from: [debian/merged]
    config:
      cmd: [/bin/bash]
      env: ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"]
    tools: {shell: dash}
    files: |
      /
        maybe: bin.usr-is-merged lib.usr-is-merged sbin.usr-is-merged
      /usr/local/sbin
        maybe: unminimize
      /usr/bin
        elf loader=/lib64/ld-linux-x86-64.so.2: kill pgrep ps
        maybe: pkill

  - name: minimal
    source: *manifests
    from: [ubuntu/base, debian/minimal]
    files: |
      /usr/bin
        maybe: bunzip2 bzcat bzcmp bzdiff bzegrep bzexe bzfgrep bzgrep bzip2 bzip2recover bzless bzmore free
        maybe: locale-check man perl5.30.0 perl5.34.0 perl5.38.2 perl5.40.0 pidwait pmap pwdx select-editor
        maybe: sensible-browser sensible-editor sensible-pager sensible-terminal skill slabtop snice tload top
        maybe: unminimize uptime vmstat w watch
      /usr/sbin
        maybe: cfdisk fdisk pam_extrausers_chkpwd pam_extrausers_update pam_tally pam_tally2 sfdisk sysctl

  # From 23.04 on, uid 1000 is taken.
  - name: user
    source: https://github.com/jupyter/docker-stacks/issues/1877
    accounts:
      users:
        - {name: ubuntu, uid: 1000, gid: 1000, groups: [4, 20, 24, 25, 27, 29, 30, 44, 46], home: /home/ubuntu}
      groups: {ubuntu: 1000}
    files: |
      /home
        dir mode=750 uid=1000 gid=1000: ubuntu
