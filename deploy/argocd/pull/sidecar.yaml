apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
      containers:
        # Naming it keeps it the first container.
        - name: argocd-repo-server
        - name: podmend
          args: [--config-dir-path, /home/argocd/cmp-server/config-pull]
          env:
            - {name: PODMEND_CACHE, value: /var/cache/podmend}
          volumeMounts:
            - {name: podmend-cache, mountPath: /var/cache/podmend}
      volumes:
        # No sizeLimit, past which the pod would be evicted: podmend bounds the cache itself.
        - {name: podmend-cache, emptyDir: {}}
