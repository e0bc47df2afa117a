memlint_layer(checks USES diagnose)
