"""The parts of the load and fault benchmarks. All traffic goes to servers that they start on loopback."""
