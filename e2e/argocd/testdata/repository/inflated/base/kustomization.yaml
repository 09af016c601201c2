helmCharts:
  - {name: web, releaseName: plain, namespace: own, skipTests: true}
  - {name: web, releaseName: merge, valuesMerge: merge, valuesFile: mine.yaml, valuesInline: {from: inline, added: inline}, additionalValuesFiles: [more.yaml]}
  - {name: web, releaseName: override, valuesMerge: override, valuesFile: mine.yaml, valuesInline: {from: inline, added: inline}, additionalValuesFiles: [more.yaml]}
  - {name: web, releaseName: replace, valuesMerge: replace, valuesFile: mine.yaml, valuesInline: {from: inline, added: inline}, additionalValuesFiles: [more.yaml]}
