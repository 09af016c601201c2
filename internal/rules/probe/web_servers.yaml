# The commands of web servers' images, each with its source. An image that is built on one of
# these often adds only a config file, which may move the server off port 80.
nginx: https://github.com/nginx/docker-nginx
httpd-foreground: https://github.com/docker-library/httpd
apache2-foreground: https://github.com/docker-library/php
caddy: https://github.com/caddyserver/caddy-docker
