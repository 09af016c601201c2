# Paths that mean the same on every node that has them. The first entry that matches counts.
#
#   paths     patterns; one without a slash matches the last element. /var/run is spelt /run
#   type      the hostPath type that fits
#   guess     only the name suggests the type
#   purpose   what a message calls it; paths of one purpose can stand in for one another
#   varies    common node OSes differ on it, so that it is a risk on unknown nodes
#   optional  a pod can do without it
#   written   pods mount it in order to write there

- purpose: CA bundle
  source: https://github.com/golang/go/blob/go1.26.0/src/crypto/x509/root_linux.go
  type: File
  varies: true
  paths:
    - /etc/ssl/certs/ca-certificates.crt
    - /etc/ssl/certs/ca-bundle.crt
    - /etc/ssl/certs/ca-bundle.trust.crt
    - /etc/ssl/ca-bundle.pem
    - /etc/pki/tls/certs/ca-bundle.crt
    - /etc/pki/tls/certs/ca-bundle.trust.crt
    - /etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem
    - /etc/pki/ca-trust/extracted/openssl/ca-bundle.trust.crt
    - /var/lib/ca-certificates/ca-bundle.pem

- purpose: time zone file
  source: https://www.freedesktop.org/software/systemd/man/localtime.html
  type: File
  varies: true
  optional: true
  paths: [/etc/localtime]

- purpose: time zone name
  source: https://github.com/lablup/backend.ai/issues/3841
  type: File
  varies: true
  optional: true
  paths: [/etc/timezone]

- source: https://github.com/aws/amazon-vpc-cni-k8s/pull/2841
  type: FileOrCreate
  paths: [/run/xtables.lock]

- source: https://kubernetes.io/docs/setup/production-environment/container-runtimes/
  type: Socket
  paths:
    - /run/docker.sock
    - /run/dockershim.sock
    - /run/cri-dockerd.sock
    - /run/containerd/containerd.sock
    - /run/k3s/containerd/containerd.sock
    - /run/k0s/containerd.sock
    - /run/crio/crio.sock
    - /run/podman/podman.sock
    - /run/dbus/system_bus_socket
    - /run/systemd/private
    - /run/systemd/journal/socket
    - /var/lib/kubelet/device-plugins/kubelet.sock
    - /var/lib/kubelet/pod-resources/kubelet.sock

- source: &fhs https://refspecs.linuxfoundation.org/FHS_3.0/fhs/index.html
  type: File
  paths: [/etc/machine-id, /var/lib/dbus/machine-id, /etc/os-release, /usr/lib/os-release, /etc/passwd, /etc/group, /etc/shadow,
    /etc/hosts, /etc/hostname, /etc/resolv.conf, /etc/fstab, /etc/mtab, /etc/nsswitch.conf, /etc/kubernetes/*.conf,
    /etc/kubernetes/pki/*.crt, /etc/kubernetes/pki/*.key, /etc/containerd/config.toml, /var/lib/kubelet/config.yaml]

- source: https://kubernetes.io/docs/concepts/extend-kubernetes/compute-storage-net/network-plugins/
  type: Directory
  written: true
  paths: [/opt/cni/bin, /usr/libexec/kubernetes/kubelet-plugins/volume/exec, /usr/libexec/kubernetes/kubelet-plugins/volume/exec/*]

- source: *fhs
  type: Directory
  paths: [/, /bin, /boot, /dev, /dev/dri, /dev/shm, /dev/snd, /dev/bus/usb, /etc, /home, /lib, /lib64, /lib/modules, /mnt, /opt, /proc,
    /run, /run/udev, /sbin, /sys, /sys/fs/bpf, /sys/fs/cgroup, /sys/kernel/debug, /tmp, /usr, /usr/bin, /usr/lib, /usr/lib/modules,
    /usr/sbin, /usr/share, /usr/share/zoneinfo, /usr/src, /var, /var/lib, /var/log, /var/log/journal, /etc/ssl, /etc/ssl/certs,
    /etc/pki, /etc/pki/tls/certs, /usr/share/ca-certificates]

- source: https://kubernetes.io/docs/reference/node/kubelet-files/
  type: Directory
  paths: [/etc/cni/net.d, /etc/kubernetes, /etc/kubernetes/pki, /run/containerd, /run/crio, /run/netns, /var/lib/containerd,
    /var/lib/docker, /var/lib/docker/containers, /var/lib/kubelet, /var/lib/kubelet/pods, /var/lib/kubelet/plugins,
    /var/lib/kubelet/plugins_registry, /var/lib/kubelet/device-plugins, /var/lib/kubelet/pod-resources, /var/log/containers, /var/log/pods]

- source: &devices https://docs.kernel.org/admin-guide/devices.html
  type: CharDevice
  paths: [/dev/null, /dev/zero, /dev/random, /dev/urandom, /dev/mem, /dev/kmsg, /dev/kvm, /dev/fuse, /dev/net/tun, "/dev/ttyUSB[0-9]",
    "/dev/ttyACM[0-9]", "/dev/video[0-9]", "/dev/dri/card[0-9]", /dev/dri/renderD*]

- source: *devices
  type: BlockDevice
  paths: ["/dev/[sv]d[a-z]", "/dev/[sv]d[a-z][0-9]", "/dev/xvd[a-z]", "/dev/nvme[0-9]n[0-9]*"]

- {source: *fhs, type: Socket, guess: true, paths: ["*.sock"]}
- {source: *fhs, type: FileOrCreate, guess: true, paths: ["*.lock"]}
