# The options of GNU's tools that no build of BusyBox has, by tool. An option that ends in = is refused only with a value.
# Each has the options that do the same: [] where it only changes messages or retries, and nothing where there are none.
#
# A prefix of one of BusyBox's own options does not belong here: its wget takes --user for --user-agent.
# TestGNUOnly holds this file against a real BusyBox.
# Source: the option tables of BusyBox 1.28 to 1.37, https://git.busybox.net/busybox.

base64:
  --decode: [-d]
  --wrap:

chmod:
  --reference:
  --recursive: [-R]
  --verbose: [-v]

chown:
  --reference:
  --from:

cp:
  --update=none: [-n]
  --update=all: []
  --update=older: [-u]
  --update=:
  --preserve: [-p]
  --no-preserve:
  --backup:
  --sparse: []
  --one-file-system: []
  -x: []
  -b:

cut:
  --complement:

find:
  -printf:

grep:
  -P:
  --perl-regexp:
  --include:
  --exclude:

head:
  --lines:
  --bytes:

ln:
  -r:
  --relative:
  --symbolic: [-s]
  --force: [-f]

md5sum: &checksum
  --check: [-c]
  --status: [-s]
  --quiet: []
  --strict: []
  --ignore-missing:
sha1sum: *checksum
sha256sum: *checksum
sha512sum: *checksum

mv:
  --backup:
  -b:

readlink:
  --canonicalize: [-f]
  -e: [-f]
  -m:

rm:
  --force: [-f]
  --recursive: [-r]
  --verbose: []

tar:
  --wildcards: []
  --transform:
  --xform:
  --no-anchored:
  --one-top-level:
  --skip-old-files:
  --warning: []
  --no-overwrite-dir:
  --zstd:
  --owner:
  --group:

wget:
  --show-progress: []
  --progress: []
  -N: []
  --timestamping: []
  --retry-connrefused: []
  --waitretry: []
  --retry-on-http-error: []
  --https-only:
  --secure-protocol:
  --content-disposition:
  --ca-certificate:
  --password:
  --http-user:
  --http-password:
  --input-file:
  -i:
  --recursive:
  -r:
  --max-redirect:
  --read-timeout:
  --auth-no-challenge:
