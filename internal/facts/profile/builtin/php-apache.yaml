repositories: [docker.io/library/php, docker.io/library/wordpress]

sources:
  - https://github.com/docker-library/php/blob/master/Dockerfile-linux.template
  - https://github.com/docker-library/php/blob/master/apache2-foreground
  - https://github.com/docker-library/wordpress/blob/master/Dockerfile.template
  - https://github.com/docker-library/wordpress/blob/master/docker-entrypoint.sh
user: root
account: {name: www-data, uid: 33, gid: 33}
variants:
  - repositories: ["*/php"]
    tags: ["*apache*"]
    entrypoint: [docker-php-entrypoint]
    cmd: [apache2-foreground]
  - repositories: &wordpress ["*/wordpress"]
    entrypoint: [docker-entrypoint.sh]
    cmd: [apache2-foreground]
    workingDir: /var/www/html
    volumes: [/var/www/html]
  - repositories: *wordpress
    tags: ["*fpm*"]
    entrypoint: [docker-entrypoint.sh]
    cmd: [php-fpm]
  - repositories: *wordpress
    tags: [cli*]
    user: www-data
    entrypoint: [docker-entrypoint.sh]
    cmd: [wp, shell]
  - tags: ["*alpine*", cli*]
    account: {name: www-data, uid: 82, gid: 82}
shipped:
  /etc/apache2/apache2.conf: |
    Include ports.conf
    IncludeOptional conf-enabled/*.conf
    IncludeOptional sites-enabled/*.conf
  /etc/apache2/ports.conf: Listen 80

programs: [apache2-foreground, php-fpm]
unless: {arg: [-t, -v, -V, -h, -f, -d, -X]}
config: {file: /etc/apache2/apache2.conf, inline: [-c, -C], base: /etc/apache2, includes: [include], mayInclude: [includeoptional]}
settings:
  run: {env: [APACHE_RUN_DIR], default: /var/run/apache2}
  pid: {key: pidfile, env: [APACHE_PID_FILE]}
  listen: {key: listen, many: true}
needs:
  - {chowns: /var/www/html, repositories: *wordpress, entrypoint: true, unless: &installed {supplied: [/var/www/html/index.php]}, also: [DAC_OVERRIDE, FOWNER, SETGID, SETUID]}
  - {writes: /var/www/html, repositories: *wordpress, entrypoint: true, unless: *installed}
  - writes: ${run}
    when: &apache {program: [apache2-foreground]}
    unless: {setting: [pid], supplied: [/etc/apache2/envvars]}
  # The opcode cache keeps its lock there.
  - {writes: /tmp, repositories: *wordpress, unless: {supplied: [/usr/local/etc/php/conf.d]}}
  - {listens: "${listen}", when: *apache}
  # Where Apache cannot change its group, it logs that and stays root.
  - {stepsDown: [SETUID], when: {program: [apache2-foreground], capable: [SETGID]}}
  - stepsDown: [SETGID, SETUID]
    when: {program: [php-fpm]}
    unless: {supplied: [/usr/local/etc/php-fpm.d], arg: [-R, --allow-to-run-as-root]}
