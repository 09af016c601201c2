repositories: [docker.io/library/httpd]

sources:
  - https://github.com/docker-library/httpd/blob/master/2.4/Dockerfile
  - https://github.com/docker-library/httpd/blob/master/2.4/httpd-foreground
  - https://github.com/docker-library/httpd/issues/166
user: root
cmd: [httpd-foreground]
workingDir: /usr/local/apache2
dirs: {/usr/local/apache2/logs: root 755, /usr/local/apache2/conf: root 755}
shipped:
  /usr/local/apache2/conf/httpd.conf: Listen 80

programs: [httpd-foreground, httpd]
unless: {arg: [-t, -v, -V, -h, -M, -S, -k, -d, -X]}
config: {file: "${config}", inline: [-c, -C], base: /usr/local/apache2, includes: [include], mayInclude: [includeoptional]}
settings:
  config: {args: [-f], default: conf/httpd.conf}
  root: {key: serverroot, default: /usr/local/apache2}
  runtime: {key: defaultruntimedir}
  pid: {key: pidfile, default: logs/httpd.pid}
  listen: {key: listen, many: true}
needs:
  - listens: ${listen}
  - writesFile: ${pid}
    when: {setting: [root=/usr/local/apache2]}
    unless: {setting: [runtime]}
  - refuses: it reads its PidFile first, and /dev/null holds no process id
    when: {setting: [pid=/dev/null]}
    advice: Name a file in a volume.
  # Where Apache cannot change its group, it logs that and stays root.
  - {stepsDown: [SETUID], when: {capable: [SETGID]}}
