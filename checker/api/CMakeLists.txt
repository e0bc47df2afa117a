memlint_layer(api)
