from: prod
kept: null
