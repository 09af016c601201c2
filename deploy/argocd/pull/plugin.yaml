# ../plugin.yaml with --pull. The Dockerfile puts it into the sidecar image, where sidecar.yaml selects it.
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: podmend
spec:
  generate:
    command: [podmend, render, --pull]
  parameters:
    static:
      - name: fix
        title: Repairs
        tooltip: Which repairs to apply; none, safe or unsafe. The default is safe.
      - name: failOn
        title: Fail on
        tooltip: Which findings block a sync; never, error or warning. The default is never.
      - name: values
        title: Helm values files
        tooltip: Paths inside the repository, from the chart's folder. The last file wins.
        collectionType: array
      - name: release
        title: Helm release name
        tooltip: The default is the Application's name.
