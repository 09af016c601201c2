# Storage on which a non-root user needs no fsGroup: a new volume is open to all, or its server decides.
#
#   provisioners  names of the driver; * stands for any text but a slash
#   classes       names that its StorageClass usually has, for when that is not in the input

- source: https://github.com/rancher/local-path-provisioner/blob/master/deploy/local-path-storage.yaml
  provisioners: [rancher.io/local-path]
  classes: [local-path]

- source: https://github.com/kubernetes/minikube/blob/master/pkg/storage/storage_provisioner.go
  provisioners: [k8s.io/minikube-hostpath]

- source: https://github.com/openebs/dynamic-localpv-provisioner/blob/develop/cmd/provisioner-localpv/app/helper_hostpath.go
  provisioners: [openebs.io/local]
  classes: [openebs-hostpath]

- source: https://github.com/kubernetes-sigs/nfs-subdir-external-provisioner/blob/master/cmd/nfs-subdir-external-provisioner/provisioner.go
  provisioners: ["*/*nfs*"]
  classes: ["*nfs*"]

- source: https://github.com/kubernetes-csi/csi-driver-nfs/blob/master/deploy/storageclass.yaml
  provisioners: ["*nfs*", "*nfs*/*"]

- source: https://github.com/kubernetes-sigs/aws-efs-csi-driver/blob/master/examples/kubernetes/dynamic_provisioning/specs/storageclass.yaml
  provisioners: [efs.csi.aws.com]
  classes: [efs, efs-*, "*-efs", "*-efs-*"]

- source: https://github.com/kubernetes-sigs/azurefile-csi-driver/blob/master/pkg/azurefile/azurefile.go
  provisioners: [file.csi.azure.com, kubernetes.io/azure-file]
  classes: [azurefile*]
