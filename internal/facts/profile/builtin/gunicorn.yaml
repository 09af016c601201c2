anyImage: true
programs: [gunicorn]

sources:
  - https://github.com/benoitc/gunicorn/blob/master/gunicorn/workers/workertmp.py
unless: {arg: [-c, --config*, -h, --help, -v, --version, --check-config, --print-config], env: [GUNICORN_CMD_ARGS]}
settings:
  temp: {args: [--worker-tmp-dir], env: [TMPDIR, TEMP, TMP], default: /tmp}
  listen: {args: [-b, --bind], many: true}
needs:
  # Python goes on to these directories, and a config file in the working directory may name another.
  - writes: ${temp}
    unless: {supplied: [/tmp, /var/tmp, /usr/tmp, .]}
  - listens: ${listen}
  - listens: those of its config file
