not: an object
