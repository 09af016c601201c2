apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: plain, namespace: argocd}
spec:
  project: team
  destination: {namespace: shop}
  source:
    repoURL: https://git.example.com/apps.git
    path: plain
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: recursive, namespace: argocd}
spec:
  project: team
  destination: {namespace: shop}
  source:
    repoURL: https://git.example.com/apps.git
    path: plain
    directory: {recurse: true, exclude: deep/d.yaml}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: included, namespace: argocd}
spec:
  project: team
  destination: {namespace: shop}
  source:
    repoURL: https://git.example.com/apps.git
    path: plain
    directory: {recurse: true, include: "{*.json,deep/*.yaml}"}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: chart, namespace: argocd}
spec:
  project: team
  destination: {namespace: shop}
  source:
    repoURL: https://git.example.com/apps.git
    path: chart
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: umbrella, namespace: argocd}
spec:
  project: team
  destination: {namespace: shop}
  source:
    repoURL: https://git.example.com/apps.git
    path: umbrella
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: overridden, namespace: argocd}
spec:
  project: team
  destination: {namespace: shop}
  source:
    repoURL: https://git.example.com/apps.git
    path: chart
    helm:
      releaseName: own
      parameters: [{name: kept, value: replaced}]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: chart-options, namespace: argocd}
spec:
  project: team
  destination: {namespace: shop}
  source:
    repoURL: https://git.example.com/apps.git
    path: chart
    helm:
      releaseName: named
      namespace: elsewhere
      kubeVersion: 1.25.3
      apiVersions: [example.com/v2]
      skipCrds: true
      skipTests: true
      ignoreMissingValueFiles: true
      valueFiles: [/values/prod.yaml, $ARGOCD_APP_NAMESPACE.yaml, none.yaml]
      values: |
        nested: {b: text}
        switch: yes
        big: 12345678
        octal: 0644
      parameters:
        - {name: number, value: "80"}
        - {name: text, value: "80", forceString: true}
        - {name: commas, value: 'a,b\,c'}
        - {name: list, value: "{a,b}"}
        - {name: 'items[0].name', value: $ARGOCD_APP_NAME-$ARGOCD_APP_PROJECT_NAME$HOME$$}
      fileParameters: [{name: script, path: script.txt}]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: values-object, namespace: argocd}
spec:
  project: team
  destination: {namespace: shop}
  source:
    repoURL: https://git.example.com/apps.git
    path: chart
    helm:
      values: "from: text"
      valuesObject: {nested: {a: object}, kept: null, ratio: 0.5}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: sources, namespace: argocd}
spec:
  project: team
  destination: {namespace: shop}
  sources:
    - {repoURL: "https://git.example.com/apps.git", path: chart, helm: {valueFiles: [shop.yaml, $values/values/prod.yaml]}}
    - {repoURL: "https://git.example.com/apps.git", ref: values}
    - {repoURL: "https://git.example.com/apps.git", path: plain}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: kustomization, namespace: argocd}
spec:
  project: team
  destination: {namespace: shop}
  source:
    repoURL: https://git.example.com/apps.git
    path: app
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: inflated, namespace: argocd}
spec:
  project: team
  destination: {namespace: shop}
  source:
    repoURL: https://git.example.com/apps.git
    path: inflated
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: kustomize-options, namespace: argocd}
spec:
  project: team
  destination: {namespace: shop}
  source:
    repoURL: https://git.example.com/apps.git
    path: app
    kustomize:
      namespace: shop
      namePrefix: p-
      nameSuffix: -s
      images: ["example.com/web:$ARGOCD_APP_NAME", "localhost:5000/side=localhost:5000/other:*"]
      replicas: [{name: web, count: 5}]
      commonLabels: {team: $ARGOCD_APP_PROJECT_NAME}
      commonAnnotations: {note: $ARGOCD_APP_NAME}
      components: [../component, ../none]
      ignoreMissingComponents: true
      patches:
        - patch: |
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: web}
            spec: {replicas: 3}
        - target: {group: apps, kind: Deployment, name: "w.*"}
          patch: |
            - {op: add, path: /spec/template/spec/containers/0/args, value: [--fast]}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: kustomize-labels, namespace: argocd}
spec:
  project: team
  destination: {namespace: shop}
  source:
    repoURL: https://git.example.com/apps.git
    path: app
    kustomize:
      images: ["example.com/web=*@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "localhost:5000/side=side"]
      commonLabels: {team: blue}
      labelWithoutSelector: true
      commonAnnotations: {note: $ARGOCD_APP_NAME}
      commonAnnotationsEnvsubst: true
