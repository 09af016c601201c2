nested: {b: more}
