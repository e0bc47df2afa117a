memlint_layer(program USES api ir source)
