memlint_layer(config)
