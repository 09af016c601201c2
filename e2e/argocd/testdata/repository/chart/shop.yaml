from: shop
nested: {a: shop}
