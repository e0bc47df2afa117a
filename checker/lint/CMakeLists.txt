memlint_layer(lint USES checks compile config report)
