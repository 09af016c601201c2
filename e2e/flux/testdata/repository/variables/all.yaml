apiVersion: example.com/v1
kind: Sample
metadata:
  name: ${NAME}
spec:
  number: ${COUNT}
  quoted: "${COUNT}"
  switch: ${FLAG}
  list: ${LIST}
  lines: ${LINES}
  empty: ${EMPTY}
  defaults: ${EMPTY:=a} ${NONE:=b} ${NONE:-c} ${NAME:=d} ${NONE:=${NAME}}
  operations: ${ZONE^^} ${ZONE,,} ${ZONE:3:4} ${#ZONE} ${ZONE%-*} ${ZONE/-/_}
  secret: ${WORD}
  script: |
    echo $NAME $${NAME} $$ $(NAME) "${NAME}"
    ---
    echo done
---
apiVersion: v1
kind: ConfigMap
metadata: {name: annotated, annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}}
data: {a: "${NAME} $${NAME}"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: labelled, labels: {kustomize.toolkit.fluxcd.io/substitute: disabled}}
data: {a: "${NAME}"}
