memlint_layer(analysis USES api ir)
