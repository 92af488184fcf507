"""What stays on the workstation: the simulator, the demo, the renderer, training and benchmarks."""
