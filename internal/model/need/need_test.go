package need_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/podmend/podmend/internal/facts/cluster"
	"github.com/podmend/podmend/internal/facts/image"
	"github.com/podmend/podmend/internal/facts/profile"
	"github.com/podmend/podmend/internal/manifest"
	"github.com/podmend/podmend/internal/model/inventory"
	"github.com/podmend/podmend/internal/model/need"
	"github.com/podmend/podmend/internal/model/startup"
)

// container follows a pod with these fields in its one container. Its volume conf has the file, under the key f.
func container(t *testing.T, fields, file string) *startup.Container {
	t.Helper()
	stream, err := manifest.Parse("pod.yaml", fmt.Sprintf(`
apiVersion: v1
kind: Pod
metadata: {name: pod}
spec:
  containers: [{name: main, %s}]
  volumes: [{name: conf, configMap: {name: conf}}, {name: unseen, configMap: {name: elsewhere}}]
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: conf}, data: {f: %q}}
`, fields, file))
	if err != nil {
		t.Fatal(err)
	}
	view := inventory.New(stream.Resources(), inventory.Options{}).View()
	pod := view.Pods(stream.Resources()[0])[0]
	return startup.Suppose(pod, view, cluster.Cluster{}, image.NewStore(nil, nil, nil), profile.NewSet(nil, nil)).Walks[0].Containers[0]
}

func mounted(at string) string {
	return ", volumeMounts: [{name: conf, subPath: f, mountPath: " + at + "}]"
}

func TestPortsFollowArgumentsVariablesAndConfigs(t *testing.T) {
	site, main := mounted("/etc/nginx/conf.d/default.conf"), mounted("/etc/nginx/nginx.conf")
	for _, test := range []struct{ fields, file, want string }{
		{"image: nginx", "", "[80]"},
		{"image: nginx" + site, `server { listen [::]:81 ssl; listen "82"; listen unix:/run/s; } # listen 83;`, "[81 82]"},
		{"image: nginx" + mounted("/etc/nginx/conf.d/more.conf"), "server { listen 81; }", "[80 81]"},
		{"image: nginx" + site, "server { listen 81; } server { return 200 '${a};}'; }", "[81] and more"},
		{"image: nginx" + site, "server { listen ${PORT}; }", "[] and more"},
		{"image: nginx" + main, "http {\r\n  server {\r\n    listen 81;\r\n  }\r\n}\r\n", "[81]"},
		{"image: nginx, volumeMounts: [{name: unseen, mountPath: /etc/nginx/conf.d}]", "", "[] and more"},
		{"image: nginx, volumeMounts: [{name: unseen, mountPath: /etc/nginx/templates}]", "", "[] and more"},
		{"image: nginx, command: [sh, -c, 'configure; exec nginx']", "", "[] and more"},
		{"image: nginx, command: [sleep, infinity]", "", "[] and more"},
		{"image: httpd" + mounted("/usr/local/apache2/conf/httpd.conf"), "LISTEN 81\n<IfDefine A>\nListen 82\n</IfDefine>", "[81] and more"},
		{"image: httpd" + mounted("/usr/local/apache2/conf/httpd.conf"), "Listen 81\nInclude conf/extra/httpd-ssl.conf", "[81] and more"},
		{"image: redis, args: [/etc/redis.conf]" + mounted("/etc/redis.conf"), "port 0\r\ntls-port 6380\r\n", "[6380]"},
		{"image: redis, args: [/etc/redis.conf, --port, '7000']" + mounted("/etc/redis.conf"), "port 6380", "[7000]"},
		{"image: redis, args: [--cluster-enabled, 'yes']", "", "[6379] and more"},
		{"image: redis, args: [redis-server, $(MORE)], envFrom: [{secretRef: {name: s}}]", "", "[] and more"},
		{"image: postgres, args: [-p5433]", "", "[5433]"},
		{"image: postgres, args: [-c, port=5434]", "", "[5434]"},
		{"image: postgres, env: [{name: PGPORT, value: '5435'}]", "", "[5435]"},
		{"image: mariadb" + mounted("/etc/mysql/conf.d/a.cnf"), "[client]\nport=1\n[mysqld]\nport = 3307 # not 3306\n[mysqldump]\nport=2", "[3307]"},
		{"image: traefik", "", "[80] and more"},
		{"image: 'traefik:1.7', args: ['--entrypoints=Name:http Address::8000']", "", "[8000] and more"},
		{"image: traefik, args: ['--entryPoints.web.address=:81']" + mounted("/etc/traefik/traefik.yml"), "entryPoints:\n  web:\n    address: ':82'", "[82] and more"},
		{"image: prom/prometheus, args: ['--web.listen-address=:9091']", "", "[9091]"},
	} {
		ports, complete := need.Ports(container(t, test.fields, test.file))
		got := fmt.Sprint(ports)
		if !complete {
			got += " and more"
		}
		if got != test.want {
			t.Errorf("%s with %q: got %s, want %s", test.fields, test.file, got, test.want)
		}
	}
}

func TestAConfigThatIncludesItselfIsUnknown(t *testing.T) {
	c := container(t, "image: nginx"+mounted("/etc/nginx/nginx.conf"), strings.Repeat("include nginx.conf;", 100))
	if _, complete := need.Ports(c); complete || len(need.Of(c).Unmet) > 0 {
		t.Errorf("got %+v", need.Of(c))
	}
}
