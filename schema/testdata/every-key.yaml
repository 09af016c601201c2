# Between them, these use every key of both schemas.
apiVersion: podmend.dev/v1alpha1
kind: PodMend
metadata: {name: podmend}
spec:
  fix: safe
  failOn: error
  annotate: false
  exclude: [testdata/]
  cluster:
    kubernetesVersion: "1.33"
    nodeOS: [rhel]
    nodeArch: [arm64]
    platform: openshift
    injected: {paths: [/vault/secrets], env: [AWS_*]}
  registries: [{match: registry.example.com/team, secret: regcred}]
  mirrors: [{from: docker.io, to: registry.example.com/hub}]
  rules: {download-unchecked: {severity: error, fix: unsafe}}
  ignore: [{rule: copy-source, kind: Job, namespace: ci, name: seed-*, container: setup}]
  images: [{name: registry.example.com/tools:1}]
  profiles:
    - &image
      repositories: [registry.example.com/db]
      tags: ["*"]
      versions: [1..]
      user: root
      account: {name: db, uid: 70, gid: 70, groups: [0]}
      entrypoint: [/start.sh]
      cmd: [db]
      workingDir: /
      env: {DATA: /data}
      volumes: [/data]
      dirs: {/data: root 755}
      shipped: {/etc/db.conf: port 80}
    - repositories: [registry.example.com/*]
      except: ["*/tools"]
      holds: /start.sh
      anyImage: false
      recent: "2"
      sources: [https://example.com/db]
      variants: [*image]
      programs: [db]
      takes: [-*]
      unless: {arg: [--help]}
      config:
        {syntax: lines, file: /etc/db.conf, dropIns: [/etc/db.d/*], inline: [-c], base: /, includes: [a], mayInclude: [b], opens: [c], sections: [db]}
      settings: {port: {args: [-p], operand: ["[0-9]*"], env: [PORT], key: port, default: "80", many: true, mainOnly: true}}
      needs:
        - {writes: /data, repositories: ["*/db"], tags: ["*"], versions: [2..], entrypoint: true, keeps: true, fills: true}
        - {writesFile: /run/db.pid, symptom: It hangs., advice: Mount it., repair: {env: A=b, arg: --c, mountPath: /d}}
        - {makes: /data/a, when: {env: [A], setting: [port=80], program: [db], as: root, capable: [SETGID]}}
        - {owns: /data, unless: {supplied: [/data/b], mountPoint: [/data], inMemory: [/data]}}
        - {chowns: /data, tolerant: true, also: [FOWNER]}
        - empty: /data
        - stepsDown: [SETUID]
        - fileCapabilities: [NET_RAW]
        - listens: ${port}
        - refuses: it is Sunday
        - misreads: DB_PORT
  workloads:
    - group: example.com
      kinds: [Fleet]
      source: https://example.com/fleet
      pods:
        - at: spec
          when: ship
          name: ship
          partial: true
          verbatim: true
          keepsIDs: true
          templated: true
          rootBecomes: 999
          dropsUnmountedVolumes: true
          adds: {env: [SHIP], volumes: [hold]}
          template: template
          podSpec: ship
          selector: selector
          podSpecPatches: [patch]
          refuses: [ship.hostname]
          needsContainers: true
          unnamed: main
          labels: labels
          annotations: annotations
          nodeSelector: nodeSelector
          affinity: affinity
          securityContext: securityContext
          gatedSecurityContext: true
          serviceAccount: account
          defaultAccount: true
          pullSecrets: [{at: secrets, shape: names, ignored: true, unless: account}]
          pullSecretsViaAccount: true
          volumes: ["volumes[]"]
          volumeSource: source
          claimTemplates: claims[]
          containers: [{at: "steps[]", init: true, script: script, defaults: step}]
          operatorContainers: [{name: main, init: false, image: image, tag: tag, env: env, securityContext: security, mounts: "mounts[]"}]
---
apiVersion: podmend.dev/v1alpha1
kind: ImageLock
metadata: {name: lock}
spec:
  images:
    - name: registry.example.com/tools:1
      digest: sha256:6c3c624b58dbbcd3c0dd82b4c53f04194d1247c6eebdaab7c610cf7d66709b3b
      absent: tag
      nearest: v1
      private: true
      index: true
      builds: [linux/amd64]
      detailed: true
      scripts: {/bin/start: "exec true\n"}
      config: {entrypoint: [/bin/sh], cmd: [-l], env: [PATH=/bin], user: app, workingDir: /, volumes: [/data], ports: [80/tcp]}
      tools: {shell: dash, pipefail: true, busybox: 1.36.1, gnu: true, coreutils: "9.1"}
      accounts:
        complete: true
        users: [{name: app, uid: 1000, gid: 1000, groups: [10], home: /home/app}]
        groups: {app: 1000}
      files: "/\n  dir: bin\n"
      platforms:
        - {arch: amd64, config: {}, tools: {}, accounts: {}, files: "/\n  dir: opt\n", scripts: {}}
---
apiVersion: podmend.dev/v1alpha1
kind: ClusterSnapshot
metadata: {name: cluster}
spec:
  kubernetesVersion: v1.33.4
  complete: [Secret]
  namespaces: [shop]
  objects:
    - {apiVersion: v1, kind: Secret, metadata: {name: db, namespace: shop}, data: {password: ""}}
