apiVersion: v2
name: umbrella
version: 1.0.0
dependencies:
  - {name: web, version: 1.x, repository: "file://../chart", alias: shown, condition: shown.enabled}
  - {name: web, version: 1.x, repository: "file://../chart", alias: hidden, condition: hidden.enabled}
