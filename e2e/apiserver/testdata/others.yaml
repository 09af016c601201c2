# Valid objects that run no pods.
apiVersion: v1
kind: Service
metadata: {name: shop, labels: {app: shop}}
spec:
  type: LoadBalancer
  selector: {app: shop}
  externalTrafficPolicy: Local
  loadBalancerSourceRanges: [10.0.0.0/8]
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
  ipFamilyPolicy: SingleStack
  ipFamilies: [IPv4]
  ports:
    - {name: http, port: 80, targetPort: http, nodePort: 30080, appProtocol: http}
    - {name: quic, port: 443, targetPort: 8443, protocol: UDP}
---
apiVersion: v1
kind: Service
metadata: {name: db}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: db}, ports: [{port: 5432}]}
---
apiVersion: v1
kind: Service
metadata: {name: mail}
spec: {type: ExternalName, externalName: mail.example.com}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: shop}
immutable: true
data: {mode: fast, workers: "4", shop.yaml: "cache: true\n"}
binaryData: {logo.png: iVBORw0KGgo=}
---
apiVersion: v1
kind: Secret
metadata: {name: shop-tls}
type: kubernetes.io/tls
data: {tls.crt: Y2VydGlmaWNhdGU=}
stringData: {tls.key: key}
---
apiVersion: v1
kind: Secret
metadata: {name: registry}
type: kubernetes.io/dockerconfigjson
data: {.dockerconfigjson: eyJhdXRocyI6e319}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: journal}
spec:
  accessModes: [ReadWriteOnce]
  volumeMode: Block
  selector: {matchLabels: {disk: ssd}}
  resources: {requests: {storage: 5Gi}}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: shop, annotations: {example.com/role: shop}}
automountServiceAccountToken: false
imagePullSecrets: [{name: registry}]
