//! Lays out trees, graphs and grids, and draws them as text, DOT and SVG.
