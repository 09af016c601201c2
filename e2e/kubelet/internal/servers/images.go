// Package servers holds podmend's profiles against real programs. It lays Debian's builds out as the official
// images do, under those images' names, and lists pods with each need present and switched off.
//
// The entrypoints are this package's own, and do only what the programs need done. What the official ones check besides is not tried.
package servers

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/podmend/podmend/e2e/kubelet/internal/standin"
)

// server is a program in the image that is named after it.
type server struct {
	standin.Image
	// packaged maps patterns of paths in Debian's packages to their place in the image, or to "" for the same.
	packaged map[string]string
	account  string
	uid      int
	// ready is a bash command that succeeds once the server does its work on $PORT.
	ready string
}

const answersHTTP = `curl --silent --max-time 2 --output /dev/null "http://127.0.0.1:$PORT/"`

func openDir(name string, owner int) standin.File {
	return standin.File{Path: name, Kind: standin.Directory, Mode: 0o1777, Owner: owner}
}

// entrypoint returns a script that, as root, gives directories to a user and becomes it.
func entrypoint(program, user, dirs, setUp string) standin.File {
	return standin.Script("/usr/local/bin/docker-entrypoint.sh", fmt.Sprintf(`#!/bin/bash
set -e
[[ $1 == -* || $1 == *.conf ]] && set -- %[1]s "$@"
if [[ $UID == 0 ]]; then
	for dir in %[3]s; do
		mkdir -p "$dir"
		[[ $(stat -c %%U "$dir") == %[2]s ]] || chown %[2]s "$dir"
	done
	exec gosu %[2]s "$0" "$@"
fi
%[4]s
exec "$@"
`, program, user, dirs, setUp))
}

func nginx(name, user, config, site string, owner int) server {
	return server{
		Image: standin.Image{Name: name, User: user, Cmd: []string{"nginx", "-g", "daemon off;"}, Files: []standin.File{
			standin.Dir("/var/cache/nginx", owner),
			// Debian's build has other defaults for its temporary directories and its prefix.
			standin.Link("/var/lib/nginx", "/var/cache/nginx"), standin.Link("/usr/share/nginx", "/etc/nginx"),
			standin.Text("/etc/nginx/nginx.conf", config), standin.Text("/etc/nginx/conf.d/default.conf", site),
			standin.Text("/etc/nginx/mime.types", "types { text/html html; }\n"),
			standin.Link("/var/log/nginx/access.log", "/dev/null"),
		}},
		packaged: map[string]string{"/usr/sbin/nginx": ""}, account: "nginx", uid: 101, ready: answersHTTP,
	}
}

const (
	nginxIncludes = "include /etc/nginx/mime.types; include /etc/nginx/conf.d/*.conf;"
	nginxInTmp    = "client_body_temp_path /tmp/a; proxy_temp_path /tmp/b; fastcgi_temp_path /tmp/c; uwsgi_temp_path /tmp/d; scgi_temp_path /tmp/e;"
)

var all = map[string]server{
	"nginx": nginx("docker.io/library/nginx:1.22", "", "user nginx; events {} http { "+nginxIncludes+" }", "server { listen 80; }", 0),
	"nginx-unprivileged": nginx("docker.io/nginxinc/nginx-unprivileged:1.22", "101",
		"pid /tmp/nginx.pid; events {} http { "+nginxInTmp+nginxIncludes+" }", "server { listen 8080; }", 101),
	"httpd": {
		Image: standin.Image{Name: "docker.io/library/httpd:2.4", WorkingDir: "/usr/local/apache2", Cmd: []string{"httpd-foreground"}, Files: []standin.File{
			standin.Dir("/usr/local/apache2/logs", 0),
			standin.Text("/usr/local/apache2/conf/httpd.conf", "Listen 80\n"+httpdBase),
			// The options give Debian's build the defaults of Apache's own.
			standin.Script("/usr/local/bin/httpd-foreground", "#!/bin/sh\nexec apache2 -d /usr/local/apache2 -f conf/httpd.conf "+
				"-C 'DefaultRuntimeDir logs' -C 'PidFile /usr/local/apache2/logs/httpd.pid' -DFOREGROUND \"$@\"\n"),
		}},
		packaged: map[string]string{"/usr/sbin/apache2": "", "/usr/lib/apache2/modules/mod_mpm_prefork.so": "", "/usr/lib/apache2/modules/mod_authz_core.so": ""},
		account:  "www-data", uid: 33, ready: answersHTTP,
	},
	"redis": {
		Image: standin.Image{
			Name: "docker.io/library/redis:7.0", WorkingDir: "/data", Volumes: []string{"/data"},
			Entrypoint: []string{"docker-entrypoint.sh"}, Cmd: []string{"redis-server"},
			Files: []standin.File{standin.Dir("/data", 999), entrypoint("redis-server", "redis", ".", "")},
		},
		packaged: map[string]string{"/usr/bin/redis-check-rdb": "/usr/bin/redis-server", "/usr/bin/redis-cli": ""},
		account:  "redis", uid: 999,
		// A snapshot would come only after minutes, so it is asked for.
		ready: `[[ $(redis-cli -p "$PORT" config get save 2>&1) == save ]] || [[ $(redis-cli -p "$PORT" save) == OK ]]`,
	},
	"postgres": {
		Image: standin.Image{
			Name: "docker.io/library/postgres:15", Env: []string{"PGDATA=/var/lib/postgresql/data"}, Volumes: []string{"/var/lib/postgresql/data"},
			Entrypoint: []string{"docker-entrypoint.sh"}, Cmd: []string{"postgres"},
			Files: []standin.File{
				openDir("/var/lib/postgresql/data", 999), openDir("/run/postgresql", 999), standin.Dir("/usr/share/zoneinfo", 0),
				standin.Script("/usr/local/bin/postgres", "#!/bin/sh\nexec /usr/lib/postgresql/*/bin/postgres \"$@\"\n"),
				entrypoint("postgres", "postgres", `"$PGDATA" /var/run/postgresql`,
					"mkdir -p /var/run/postgresql || true\n/usr/lib/postgresql/*/bin/initdb --no-sync --auth=trust"),
			},
		},
		packaged: map[string]string{
			"/usr/lib/postgresql/*/bin/postgres": "", "/usr/lib/postgresql/*/bin/initdb": "", "/usr/share/postgresql": "",
			"/usr/lib/postgresql/*/lib/plpgsql.so": "", "/usr/lib/postgresql/*/lib/dict_snowball.so": "",
		},
		account: "postgres", uid: 999, ready: `grep -q ^ready "$PGDATA/postmaster.pid"`,
	},
	"mariadb": {
		Image: standin.Image{
			Name: "docker.io/library/mariadb:10.11", Volumes: []string{"/var/lib/mysql"},
			Entrypoint: []string{"docker-entrypoint.sh"}, Cmd: []string{"mariadbd"},
			Files: []standin.File{
				standin.Dir("/var/lib/mysql", 999), openDir("/run/mysqld", 999), standin.Dir("/etc/mysql/conf.d", 0),
				standin.Text("/etc/mysql/my.cnf", "[mariadb]\nsocket=/run/mysqld/mysqld.sock\npid-file=/run/mysqld/mysqld.pid\n"+
					"skip-grant-tables\ninnodb-log-file-size=4M\n!includedir /etc/mysql/conf.d/\n"),
				entrypoint("mariadbd", "mysql", "/var/lib/mysql /run/mysqld", ""),
			},
		},
		packaged: map[string]string{"/usr/sbin/mariadbd": "", "/usr/share/m*/english": ""},
		account:  "mysql", uid: 999, ready: `read -r -n 1 -t 2 </dev/tcp/127.0.0.1/"$PORT"`,
	},
	"mosquitto": {
		Image: standin.Image{
			Name: "docker.io/library/eclipse-mosquitto:2.0", Cmd: []string{"/usr/sbin/mosquitto", "-c", "/mosquitto/config/mosquitto.conf"},
			Volumes: []string{"/mosquitto/data"},
			Files:   []standin.File{standin.Dir("/mosquitto/data", 1883), standin.Text("/mosquitto/config/mosquitto.conf", "")},
		},
		packaged: map[string]string{"/usr/sbin/mosquitto": ""}, account: "mosquitto", uid: 1883, ready: `: </dev/tcp/127.0.0.1/"$PORT"`,
	},
	"prometheus": {
		Image: standin.Image{
			Name: "docker.io/prom/prometheus:v2.42.0", User: "nobody", WorkingDir: "/prometheus", Volumes: []string{"/prometheus"},
			Entrypoint: []string{"/bin/prometheus"}, Cmd: []string{"--config.file=/etc/prometheus/prometheus.yml", "--storage.tsdb.path=/prometheus"},
			Files: []standin.File{
				standin.Dir("/prometheus", 65534), standin.Text("/etc/prometheus/prometheus.yml", "{}\n"),
				// Debian's build has another default for its storage.
				standin.Script("/usr/bin/prometheus", "#!/bin/sh\ncase \"$*\" in *storage.tsdb.path* | *agent*) ;; *) set -- \"$@\" --storage.tsdb.path=data/ ;; esac\n"+
					"exec /opt/prometheus \"$@\"\n"),
			},
		},
		packaged: map[string]string{"/usr/bin/prometheus": "/opt/prometheus"},
		account:  "nobody", uid: 65534, ready: `curl --silent --fail --max-time 2 "http://127.0.0.1:$PORT/-/ready"`,
	},
}

const httpdBase = `LoadModule mpm_prefork_module /usr/lib/apache2/modules/mod_mpm_prefork.so
LoadModule authz_core_module /usr/lib/apache2/modules/mod_authz_core.so
ServerName localhost
ErrorLog /proc/self/fd/2
User www-data
Group www-data
`

// Images builds each server's image from the folder into which Debian's packages were unpacked.
func Images(packages string) (images []standin.Image, err error) {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		s := all[name]
		programs, failed := standin.Unpacked(packages, s.packaged)
		err = errors.Join(err, failed)
		s.Base = standin.DebianAdmin
		s.Files = slices.Concat(s.Files, programs, []standin.File{
			standin.Text("/etc/passwd", fmt.Sprintf("root:x:0:0::/root:/bin/sh\n%s:x:%d:%[2]d::/:/bin/sh\nnobody:x:65534:65534::/:/bin/sh\n", s.account, s.uid)),
			standin.Text("/etc/group", fmt.Sprintf("root:x:0:\n%s:x:%d:\nnogroup:x:65534:\n", s.account, s.uid)),
			standin.Script("/ready", "#!/bin/bash\nPORT=$1\nwhile ((SECONDS < $2)); do\n\t"+s.ready+" && exit\n\tsleep 0.3\ndone\nexit 1\n"),
		})
		images = append(images, s.Image)
	}
	return images, err
}
