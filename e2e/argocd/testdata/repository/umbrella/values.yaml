shown: {enabled: true, from: umbrella}
hidden: {enabled: false}
