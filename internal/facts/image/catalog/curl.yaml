repositories:
  - docker.io/curlimages/curl
  - quay.io/curl/curl
  - ghcr.io/curl/curl-container/curl-multi
  - mirror.gcr.io/curlimages/curl
entries:
  - tags: ["{7.75.0..7.77.0}"]
    source: &old https://github.com/curl/curl-docker/blob/master/alpine/latest/Dockerfile
    from: [alpine/3.12, curl/base]
  - tags: ["{7.78.0..7.80.0}"]
    source: *old
    from: [alpine/3.14, curl/base]
  - tags: ["{7.81.0..7.85.0}"]
    source: *old
    from: [alpine/3.15, curl/base]
  - tags: ["{7.86.0..8.1.1}"]
    source: *old
    from: [alpine/3.16, curl/base]
  - tags: ["{8.2.0..8.8.0}"]
    source: https://github.com/curl/curl-container/blob/8.8.0/create_base_image.sh
    from: [alpine/3.18, curl/at-home]
  - tags: ["{8.9.0..8.11.0}"]
    source: https://github.com/curl/curl-container/blob/8.11.0/create_base_image.sh
    from: [alpine/3.20, curl/at-home]
  - tags: ["{8.11.1..8.21.0}", latest]
    source: &new https://github.com/curl/curl-container/blob/8.21.0/create_base_image.sh
    from: [alpine/3.21, curl/at-home]

  # Starts in the user's home, where older tags start in a / that the user cannot write to.
  - name: at-home
    source: *new
    from: [curl/base]
    config:
      entrypoint: [/entrypoint.sh]
      cmd: [curl]
      env: [&path "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", CURL_CA_BUNDLE=/cacert.pem]
      user: curl_user
      workingDir: /home/curl_user
    files: |
      /
        script interpreter=/bin/sh uid=100 gid=101: entrypoint.sh
    # What the entrypoint does, in short: arguments that are no command are curl's.
    scripts: &scripts
      /entrypoint.sh: |
        #!/bin/sh
        case $1 in -* | *://*) exec curl "$@" ;; esac
        command -v "$1" >/dev/null && exec "$@"
        exec curl "$@"

  # The doubtful programs are those of the libraries' packages: brotli, krb5, libidn2, libpsl, nghttp2, pkgconf and zstd.
  - name: base
    source: *old
    config:
      entrypoint: [/entrypoint.sh]
      cmd: [curl]
      env: [*path, CURL_VERSION, CURL_RELEASE_TAG, CURL_GIT_REPO, CURL_CA_BUNDLE=/cacert.pem]
      user: curl_user
    accounts:
      users:
        - {name: curl_user, uid: 100, gid: 101, groups: [101], home: /home/curl_user}
      groups: {curl_group: 101}
    files: |
      /
        file: cacert.pem
        script interpreter=/bin/sh: entrypoint.sh
      /home
        dir mode=2755 uid=100 gid=101: curl_user
      /home/curl_user complete
      /usr/bin
        elf loader=/lib/ld-musl-x86_64.so.1: curl
        maybe: bomtool brotli c_rehash deflatehd gss-client h2load idn2 inflatehd k5srvutil kadmin kdestroy kinit klist
        maybe: kpasswd ksu kswitch ktutil kvno nghttp nghttpd nghttpx pccritic pkg-config pkgconf psl pzstd sclient
        maybe: sim_client spdxtool unzstd uuclient zstd zstdcat zstdgrep zstdless zstdmt
      /usr/sbin
        maybe: gss-server sim_server sserver update-ca-certificates uuserver
    scripts: *scripts
