memlint_layer(analysis USES program)
