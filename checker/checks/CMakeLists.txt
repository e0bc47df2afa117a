memlint_layer(checks USES analysis report source)
