memlint_layer(report USES source)
