# What each node OS ships. Whatever an entry does not say is unknown.
#
#   images      how a node's status.nodeInfo.osImage begins, which is the PRETTY_NAME of its /etc/os-release. The last entry that fits counts
#   labels      node labels that reveal it; with no values, the key alone does
#   has         paths that every node has. Of two with one purpose, a repair takes the first
#   lacks       paths that no node has, nor anything below them
#   linksOut    directories whose entries are symlinks, each with a file that they lead to
#   readOnly    read-only directories, and
#   writable    the exceptions in them besides /dev, /proc, /run, /sys, /tmp and /var
#   holdsOnly   read-only directories, each with every name that any release has in it
#   extensible  its owner can add to the read-only directories below the top

- name: debian
  title: Debian
  images: [Debian GNU/Linux]
  sources: [&go "https://github.com/golang/go/blob/go1.26.0/src/crypto/x509/root_linux.go"]
  labels:
    feature.node.kubernetes.io/system-os_release.ID: [debian]
  has: [/etc/ssl/certs/ca-certificates.crt]
  lacks: &debianLacks
    - /etc/pki/tls/certs/ca-bundle.crt
    - /etc/pki/tls/certs/ca-bundle.trust.crt
    - /etc/pki/ca-trust
    - /etc/ssl/certs/ca-bundle.crt
    - /etc/ssl/certs/ca-bundle.trust.crt
    - /etc/ssl/ca-bundle.pem
    - /var/lib/ca-certificates/ca-bundle.pem

- name: ubuntu
  title: Ubuntu
  images: [Ubuntu 1, Ubuntu 2]
  sources: [*go]
  labels:
    feature.node.kubernetes.io/system-os_release.ID: [ubuntu]
    cloud.google.com/gke-os-distribution: [ubuntu]
    kubernetes.azure.com/os-sku: [Ubuntu]
  has: [/etc/ssl/certs/ca-certificates.crt]
  lacks: *debianLacks

- name: rhel
  title: RHEL
  images: [Red Hat Enterprise Linux, CentOS, Rocky Linux, AlmaLinux, Oracle Linux]
  sources:
    - *go
    - https://github.com/kubernetes/kops/issues/4331
    - https://github.com/kubernetes/kubernetes/issues/36150
    - https://github.com/composer/ca-bundle/pull/112
    - https://github.com/lablup/backend.ai/issues/3841
  labels: # not Fedora, which has Debian's CA bundle path too
    feature.node.kubernetes.io/system-os_release.ID: [rhel, rhcos, centos, rocky, almalinux, ol]
    node.openshift.io/os_id: [rhcos, rhel, centos, scos]
  has: [/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem] # /etc/pki/tls/certs/ca-bundle.crt is being retired
  lacks: &rhelLacks
    - /etc/ssl/certs/ca-certificates.crt
    - /etc/ssl/ca-bundle.pem
    - /var/lib/ca-certificates/ca-bundle.pem
    - /etc/timezone
  linksOut: &rhelLinks
    /etc/ssl/certs: /etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem
    /etc/pki/tls/certs: /etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem

- name: amazon-linux
  title: Amazon Linux
  images: [Amazon Linux]
  sources:
    - https://github.com/kubernetes/autoscaler/blob/55c37cd5eb/cluster-autoscaler/cloudprovider/aws/README.md
    - https://github.com/kubernetes/autoscaler/issues/2139
  labels:
    feature.node.kubernetes.io/system-os_release.ID: [amzn]
  has: [/etc/ssl/certs/ca-bundle.crt, /etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem, /etc/pki/tls/certs/ca-bundle.crt]
  lacks: *rhelLacks
  linksOut: *rhelLinks

# Whether it has Debian's path too is not settled.
- name: amazon-linux-2023
  title: Amazon Linux 2023
  images: [Amazon Linux 2023]
  sources: ["https://github.com/composer/ca-bundle/pull/112"]
  has: [/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem]
  lacks: [/etc/ssl/ca-bundle.pem, /var/lib/ca-certificates/ca-bundle.pem, /etc/timezone]
  linksOut: *rhelLinks

- name: bottlerocket
  title: Bottlerocket
  images: [Bottlerocket]
  sources:
    - https://github.com/bottlerocket-os/bottlerocket-core-kit/tree/a10182f9/packages/release
    - https://github.com/bottlerocket-os/bottlerocket-core-kit/blob/a10182f9/packages/filesystem/filesystem.spec
    - https://github.com/bottlerocket-os/bottlerocket/issues/1969
    - https://github.com/kubernetes-sigs/blob-csi-driver/issues/2138
    - https://github.com/mumoshu/kube-ssm-agent/issues/17
  labels:
    feature.node.kubernetes.io/system-os_release.ID: [bottlerocket]
    bottlerocket.aws/updater-interface-version: []
    eks.amazonaws.com/compute-type: [auto]
  has: [/etc/pki/tls/certs/ca-bundle.crt, /etc/ssl/certs/ca-bundle.crt]
  lacks:
    - /etc/ssl/certs/ca-certificates.crt
    - /etc/ssl/certs/ca-bundle.trust.crt
    - /etc/pki/ca-trust
    - /etc/ssl/ca-bundle.pem
    - /var/lib/ca-certificates/ca-bundle.pem
    - /etc/localtime
    - /etc/timezone
    - /etc/sudoers
    - /etc/sudoers.d
    - /etc/eksctl
    - /run/docker.sock
  readOnly: [/]
  writable: [/etc, /local, /mnt, /opt, /lib/modules, /usr/lib/modules, /usr/src/kernels, /root/.aws]
  holdsOnly:
    /: [.bottlerocket, aarch64-bottlerocket-linux-gnu, bin, boot, dev, etc, home, lib, lib64, local, lost+found, media, mnt,
      opt, proc, root, run, sbin, srv, sys, tmp, usr, var, x86_64-bottlerocket-linux-gnu]
    /home: []
    /srv: []
    /usr: [bin, etc, fips, include, lib, lib64, libexec, sbin, share, src, var]
    /usr/share/zoneinfo: [UTC]

- name: flatcar
  title: Flatcar
  images: [Flatcar]
  sources:
    - https://github.com/flatcar/Flatcar/issues/324
    - https://github.com/poseidon/typhoon/pull/810
    - https://github.com/kubermatic/kubeone/pull/1904
    - https://github.com/kubernetes/cloud-provider-openstack/issues/1923
    - https://github.com/coreos/bugs/issues/374
    - https://github.com/coreos/bugs/issues/1957
    - https://github.com/DataDog/helm-charts/commit/81be0a6664d1d4ae05a0b10b149c4510ee273f6c
  labels:
    feature.node.kubernetes.io/system-os_release.ID: [flatcar]
    flatcar-linux-update.v1.flatcar-linux.net/id: [flatcar]
  has: [/etc/ssl/certs/ca-certificates.crt]
  lacks:
    - /etc/pki/ca-trust
    - /etc/ssl/certs/ca-bundle.crt
    - /etc/ssl/certs/ca-bundle.trust.crt
    - /etc/ssl/ca-bundle.pem
    - /var/lib/ca-certificates/ca-bundle.pem
    - /etc/localtime
    - /etc/timezone
    - /usr/src
  linksOut: {/etc/ssl/certs: /usr/share/ca-certificates/ca-certificates.crt}
  readOnly: [/usr, /bin, /sbin, /lib, /lib64]
  writable: [/usr/share/oem]
  extensible: true

- name: suse
  title: SUSE
  images: [SUSE Linux, openSUSE]
  sources:
    - *go
    - https://github.com/openSUSE/ca-certificates/tree/2e3a23b
    - https://github.com/openSUSE/ca-certificates/issues/22
    - https://github.com/lablup/backend.ai/issues/3841
  labels:
    feature.node.kubernetes.io/system-os_release.ID: [sles, sle-micro, sl-micro, opensuse-leap, opensuse-microos, opensuse-tumbleweed]
  has: [/etc/ssl/ca-bundle.pem, /var/lib/ca-certificates/ca-bundle.pem]
  lacks:
    - /etc/ssl/certs/ca-certificates.crt
    - /etc/ssl/certs/ca-bundle.crt
    - /etc/ssl/certs/ca-bundle.trust.crt
    - /etc/pki/tls/certs/ca-bundle.crt
    - /etc/pki/ca-trust
    - /etc/timezone

- name: cos
  title: Container-Optimized OS
  images: [Container-Optimized OS]
  sources:
    - https://cloud.google.com/container-optimized-os/docs/concepts/disks-and-filesystem
    - https://github.com/kubernetes-sigs/blob-csi-driver/issues/2105
    - https://github.com/cilium/cilium/issues/35336
    - https://github.com/aquasecurity/kube-bench/issues/1346
    - https://github.com/mcuadros/gce-docker/issues/11
    - https://github.com/samos123/gke-node-ca-importer
  labels:
    feature.node.kubernetes.io/system-os_release.ID: [cos]
    cloud.google.com/gke-os-distribution: [cos]
  has: [/etc/ssl/certs/ca-certificates.crt]
  lacks: *debianLacks
  readOnly: [/]
  writable: [/etc, /home, /media, /mnt/disks, /mnt/stateful_partition, /usr/share/oem]
  holdsOnly:
    /: [bin, boot, dev, etc, home, lib, lib32, lib64, lost+found, media, mnt, opt, postinst, proc, root, run, sbin, sys, tmp, usr, var]
    /mnt: [disks, stateful_partition]
    /opt: [cni, containerd, google]

- name: talos
  title: Talos
  images: [Talos]
  sources:
    - https://github.com/siderolabs/talos/blob/ad8823176/Dockerfile
    - https://github.com/kubernetes-sigs/node-feature-discovery/issues/584
    - https://github.com/kubeovn/kube-ovn/issues/4468
  labels:
    feature.node.kubernetes.io/system-os_release.ID: [talos]
  has: [/etc/ssl/certs/ca-certificates.crt]
  lacks:
    - /etc/pki/tls
    - /etc/pki/ca-trust
    - /etc/ssl/certs/ca-bundle.crt
    - /etc/ssl/certs/ca-bundle.trust.crt
    - /etc/ssl/ca-bundle.pem
    - /var/lib/ca-certificates/ca-bundle.pem
    - /etc/timezone
    - /run/docker.sock
    - /usr/src
  readOnly: [/]
  writable: [/etc/cni, /etc/kubernetes, /opt, /system, /usr/etc/udev, /usr/libexec/kubernetes]
  holdsOnly:
    /: [.extra, bin, boot, dev, etc, lib, lib64, mnt, opt, proc, root, run, sbin, sys, system, tmp, usr, var]
    /etc: [apparmor, apparmor.d, ca-certificates, cdi, cni, containerd, cri, extensions.yaml, hostname, hosts, iscsi, kubernetes,
      ld.so.cache, ld.so.conf, localtime, lvm, machine-id, multipath, multipath.conf, nfsmount.conf, nvme, os-release, pki,
      resolv.conf, selinux, ssl, udev]
    /mnt: []
    /usr/share/zoneinfo: [Etc]
  extensible: true

- name: alpine
  title: Alpine
  images: [Alpine Linux]
  sources: ["https://gitlab.alpinelinux.org/alpine/aports/-/blob/0066480e/main/ca-certificates/APKBUILD"]
  labels:
    feature.node.kubernetes.io/system-os_release.ID: [alpine]
  has: [/etc/ssl/certs/ca-certificates.crt]
  lacks: *debianLacks
