memlint_layer(frontend USES api ir source)
