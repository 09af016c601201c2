nameSuffix: -built
resources: [listed.yaml]
