# ZooKeeper's pull secret travels only through an account that is not called default.
apiVersion: v1
kind: Secret
metadata: {name: regcred, namespace: dev}
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: 'DOCKER_CONFIG'
---
apiVersion: solr.apache.org/v1beta1
kind: SolrCloud
metadata: {name: search, namespace: dev}
spec:
  solrImage:
    repository: registry.example.com/solr/solr
    tag: "8.8.2"
    imagePullSecret: regcred
  zookeeperRef:
    provided:
      image:
        repository: registry.example.com/solr/zookeeper
        tag: "0.2.14"
        pullPolicy: Always
        imagePullSecret: regcred
      zookeeperPodPolicy:
        imagePullSecrets:
          - name: regcred
