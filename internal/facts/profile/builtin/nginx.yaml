repositories:
  - docker.io/library/nginx
  - public.ecr.aws/nginx/nginx
  - docker.io/nginxinc/nginx-unprivileged
  - ghcr.io/nginx/nginx-unprivileged
  - ghcr.io/nginxinc/nginx-unprivileged
  - quay.io/nginx/nginx-unprivileged
  - public.ecr.aws/nginx/nginx-unprivileged
recent: "1.26"

sources:
  - https://github.com/nginx/docker-nginx/blob/master/Dockerfile-debian.template
  - https://github.com/nginx/docker-nginx/tree/master/entrypoint
  - https://github.com/nginx/docker-nginx-unprivileged/blob/main/Dockerfile-debian.template
user: root
account: {name: nginx, uid: 101, gid: 101}
cmd: [nginx, -g, daemon off;]
workingDir: /
dirs: {/run: root 755, /etc/nginx: root 755, /etc/nginx/conf.d: root 755, /etc/nginx/modules: -> /usr/lib/nginx/modules}
variants:
  - versions: [1.16..]
    dirs: {/var/cache/nginx: root 755}
  # Before that, the images on Alpine gave the directory to a user with another uid.
  - versions: [..1.15]
    tags: ["*[0-9]"]
    dirs: {/var/cache/nginx: root 755}
  - versions: [1.18..]
    entrypoint: [/docker-entrypoint.sh]
    cmd: [nginx, -g, daemon off;]
  - repositories: ["*/nginx-unprivileged"]
    user: "101"
    dirs: {/var/cache/nginx: nginx:root 775, /etc/nginx: nginx:root 775, /etc/nginx/conf.d: nginx:root 775}
    shipped:
      /etc/nginx/nginx.conf: |
        pid /tmp/nginx.pid;
        http {
          client_body_temp_path /tmp/client_temp; proxy_temp_path /tmp/proxy_temp; fastcgi_temp_path /tmp/fastcgi_temp;
          uwsgi_temp_path /tmp/uwsgi_temp; scgi_temp_path /tmp/scgi_temp;
          include /etc/nginx/mime.types; include /etc/nginx/conf.d/*.conf;
        }
      /etc/nginx/conf.d/default.conf: "listen 8080;"
shipped:
  /etc/nginx/nginx.conf: "user nginx; http { include /etc/nginx/mime.types; include /etc/nginx/conf.d/*.conf; }"
  /etc/nginx/conf.d/default.conf: "listen 80;"
  /etc/nginx/mime.types: ""
  /etc/nginx/fastcgi_params: ""
  /etc/nginx/scgi_params: ""
  /etc/nginx/uwsgi_params: ""

programs: [nginx, nginx-debug]
unless: {arg: [-t, -T, -v, -V, -s, -h, -p]}
config: {syntax: nginx, file: "${config}", inline: [-g], base: /etc/nginx, includes: [include], opens: [load_module]}
settings:
  config: {args: [-c], default: /etc/nginx/nginx.conf}
  templates: {env: [NGINX_ENVSUBST_TEMPLATE_DIR], default: /etc/nginx/templates}
  rendered: {env: [NGINX_ENVSUBST_OUTPUT_DIR], default: /etc/nginx/conf.d}
  http: {key: http, mainOnly: true}
  user: {key: user, mainOnly: true}
  master: {key: master_process, mainOnly: true}
  pid: {key: pid, default: /var/run/nginx.pid, mainOnly: true}
  body: {key: client_body_temp_path, default: /var/cache/nginx/client_temp, mainOnly: true}
  proxy: {key: proxy_temp_path, default: /var/cache/nginx/proxy_temp, mainOnly: true}
  fastcgi: {key: fastcgi_temp_path, default: /var/cache/nginx/fastcgi_temp, mainOnly: true}
  uwsgi: {key: uwsgi_temp_path, default: /var/cache/nginx/uwsgi_temp, mainOnly: true}
  scgi: {key: scgi_temp_path, default: /var/cache/nginx/scgi_temp, mainOnly: true}
  listen: {key: listen, many: true}
needs:
  - writes: ${rendered}
    entrypoint: true
    when: {supplied: ["${templates}/*.template"]}
    fills: true
    symptom: The entrypoint gives up on the templates, so nginx starts without them or not at all.
  # A hook of the pod's may write any config.
  - makes: /etc/nginx
    entrypoint: true
    when: {supplied: [/docker-entrypoint.d/*sh]}
    fills: true
  - {makes: "${body}", when: &serves {setting: [http]}}
  - {makes: "${proxy}", when: *serves}
  - {makes: "${fastcgi}", when: *serves}
  - {makes: "${uwsgi}", when: *serves}
  - {makes: "${scgi}", when: *serves}
  - {chowns: "${body}", when: *serves, unless: {setting: [user=root*]}}
  - listens: ${listen}
  - writesFile: ${pid}
  - {stepsDown: [SETGID, SETUID], unless: {setting: [user=root*, master=off]}}
