namespace: shop
resources: [pod.yaml]
