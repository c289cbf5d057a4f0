"""The live page: each view as a scene, and the Panel component that carries it to the browser."""
