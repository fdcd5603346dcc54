"""`make kernels`: what GPU makers' compilers make of the kernels, and a model of their speed."""
