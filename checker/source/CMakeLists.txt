memlint_layer(source)
