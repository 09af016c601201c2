from: file
nested: {a: file}
