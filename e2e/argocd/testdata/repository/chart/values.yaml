from: chart
kept: chart
nested: {a: chart, b: chart}
