memlint_layer(diagnose USES analysis source)
