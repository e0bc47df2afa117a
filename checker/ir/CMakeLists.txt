memlint_layer(ir)
