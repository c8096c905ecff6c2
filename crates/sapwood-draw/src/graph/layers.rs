//! Layered layout, after Sugiyama: rank the nodes, give long edges a slot in each layer that they pass, order each
//! layer by its neighbours, then slide the slots towards their neighbours.

use super::Graph;
use crate::{Point, Rect};

/// Where the nodes of a graph are, and where its edges pass.
pub(super) struct Layout {
    /// The graph's nodes, then the places where edges pass through layers.
    pub slots: Vec<Slot>,
    /// For each edge, the slots that it passes, from the top down.
    pub passes: Vec<Vec<usize>>,
    /// For each edge, whether it closes a cycle. Such an edge passes its two ends' layers as well.
    pub is_back: Vec<bool>,
    /// The top and bottom of each layer.
    pub bands: Vec<(f64, f64)>,
}

#[derive(Default)]
pub(super) struct Slot {
    pub layer: usize,
    pub x: f64,
    size: Point,
    above: Vec<Link>,
    below: Vec<Link>,
    /// At either end of a back edge, the node that it should stay next to.
    beside: Option<usize>,
    /// Which side of that node, by its sign, and how far out among other back edges.
    side: f64,
}

#[derive(Clone, Copy)]
struct Link {
    other: usize,
    /// Where it leaves the upper slot, from -0.5 at the left to 0.5 at the right.
    port: f64,
    weight: f64,
}

/// Past this many slots, edges are drawn directly, since slots can grow with the square of the graph.
const MOST_SLOTS: usize = 200_000;
const LAYER_GAP: f64 = 46.0;
const SWEEPS: usize = 4;

impl Layout {
    pub fn new(graph: &Graph) -> Self {
        let edges_out = graph.edges_out();
        let (finished, is_back) = search(graph, &edges_out);
        let slots = graph.nodes.iter().map(|node| Slot { size: node.size(), ..Slot::default() }).collect();
        let mut layout = Self { slots, passes: vec![Vec::new(); graph.edges.len()], is_back, bands: Vec::new() };
        layout.rank(graph, &edges_out, &finished);
        for edges in &edges_out {
            for (position, &edge) in edges.iter().enumerate() {
                layout.add_edge(graph, edge, (position as f64 + 0.5) / edges.len() as f64 - 0.5);
            }
        }
        let depth = layout.slots.iter().map(|slot| slot.layer + 1).max().unwrap_or(0);
        let mut layers = vec![Vec::new(); depth];
        for (index, slot) in layout.slots.iter_mut().enumerate() {
            slot.x = layers[slot.layer].len() as f64;
            layers[slot.layer].push(index);
        }
        layout.order(&mut layers);
        layout.choose_sides(graph, &layers);
        layout.order(&mut layers);
        layout.slide(&layers);
        let mut top = 0.0;
        for layer in &layers {
            let height = layer.iter().map(|&slot| layout.slots[slot].size.y).fold(0.0, f64::max);
            layout.bands.push((top, top + height));
            top += height + LAYER_GAP;
        }
        layout
    }

    pub fn rect(&self, slot: usize) -> Rect {
        let Slot { layer, x, size, .. } = self.slots[slot];
        Rect::new(x - size.x / 2.0, self.bands[layer].0, size.x, size.y)
    }

    /// Puts each node below all that point to it, then lowers each root to just above its children.
    fn rank(&mut self, graph: &Graph, edges_out: &[Vec<usize>], finished: &[usize]) {
        let targets =
            |node: usize| edges_out[node].iter().filter(|&&edge| !self.is_back[edge]).map(|&edge| graph.edges[edge].to);
        for &node in finished.iter().rev() {
            for target in targets(node) {
                self.slots[target].layer = self.slots[target].layer.max(self.slots[node].layer + 1);
            }
        }
        for &node in finished {
            if self.slots[node].layer == 0 {
                self.slots[node].layer = targets(node).map(|target| self.slots[target].layer - 1).min().unwrap_or(0);
            }
        }
    }

    fn add_edge(&mut self, graph: &Graph, edge: usize, port: f64) {
        let (from, to) = (graph.edges[edge].from, graph.edges[edge].to);
        let (start, end) = (self.slots[from].layer, self.slots[to].layer);
        let layers = if self.is_back[edge] { end..start + 1 } else { start + 1..end };
        if layers.len() > 1 && self.slots.len() + layers.len() > MOST_SLOTS {
            return;
        }
        let passes: Vec<usize> = (self.slots.len()..self.slots.len() + layers.len()).collect();
        self.slots.extend(layers.map(|layer| Slot { layer, ..Slot::default() }));
        // Strong links keep a long edge straight.
        passes.windows(2).for_each(|pair| self.link(pair[0], pair[1], 0.0, 8.0));
        match (passes.first(), passes.last()) {
            (Some(&first), Some(&last)) if self.is_back[edge] => {
                self.slots[first].beside = Some(to);
                self.slots[last].beside = Some(from);
            }
            (Some(&first), Some(&last)) => {
                self.link(from, first, port, 0.5);
                self.link(last, to, 0.0, 0.5);
            }
            _ => self.link(from, to, port, 2.0),
        }
        self.passes[edge] = passes;
    }

    fn link(&mut self, upper: usize, lower: usize, port: f64, weight: f64) {
        self.slots[upper].below.push(Link { other: lower, port, weight });
        self.slots[lower].above.push(Link { other: upper, port, weight });
    }

    /// Sorts each layer by the mean position of its neighbours, downwards and upwards in turn. `x` is the position.
    fn order(&mut self, layers: &mut [Vec<usize>]) {
        for sweep in 0..=2 * SWEEPS {
            let down = sweep % 2 == 0;
            for step in 0..layers.len() {
                let layer = if down { step } else { layers.len() - 1 - step };
                let keys: Vec<f64> = layers[layer].iter().map(|&slot| self.order_key(slot, down)).collect();
                let mut keyed: Vec<_> = keys.into_iter().zip(layers[layer].iter().copied()).collect();
                keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
                for (position, (_, slot)) in keyed.into_iter().enumerate() {
                    layers[layer][position] = slot;
                    self.slots[slot].x = position as f64;
                }
            }
        }
    }

    /// Sends each back edge round the side that its source is nearer to, and longer ones further out.
    fn choose_sides(&mut self, graph: &Graph, layers: &[Vec<usize>]) {
        let mut is_right = vec![false; graph.nodes.len()];
        for layer in layers {
            let nodes: Vec<usize> = layer.iter().copied().filter(|&slot| slot < graph.nodes.len()).collect();
            nodes[nodes.len().div_ceil(2)..].iter().for_each(|&node| is_right[node] = true);
        }
        for (edge, passes) in graph.edges.iter().zip(&self.passes) {
            let side = passes.len() as f64 * if is_right[edge.from] { 1e-6 } else { -1e-6 };
            passes.iter().for_each(|&slot| self.slots[slot].side = side);
        }
    }

    fn order_key(&self, slot: usize, down: bool) -> f64 {
        let slot = &self.slots[slot];
        let (links, lean) = if down { (&slot.above, 0.5) } else { (&slot.below, 0.0) };
        match slot.beside {
            Some(node) if links.is_empty() => self.order_key(node, down) + slot.side,
            None if links.is_empty() => slot.x,
            _ => links.iter().map(|link| self.slots[link.other].x + link.port * lean).sum::<f64>() / links.len() as f64,
        }
    }

    /// Moves each layer in turn as near to its neighbours as its order allows.
    fn slide(&mut self, layers: &[Vec<usize>]) {
        self.slots.iter_mut().for_each(|slot| slot.x = 0.0);
        let rounds = (MOST_SLOTS * SWEEPS / self.slots.len().max(1)).clamp(1, 40);
        for round in 0..rounds {
            layers.iter().for_each(|layer| self.slide_layer(layer, round == 0));
            layers.iter().rev().for_each(|layer| self.slide_layer(layer, false));
        }
    }

    /// Weighted least squares under the order: slots that would collide are pooled, and move as one.
    fn slide_layer(&mut self, layer: &[usize], only_above: bool) {
        struct Pool {
            pull: f64,
            weight: f64,
            end: usize,
        }
        let mut offsets = vec![0.0; layer.len()];
        let mut pools: Vec<Pool> = Vec::new();
        for (position, &index) in layer.iter().enumerate() {
            let slot = &self.slots[index];
            if position > 0 {
                offsets[position] =
                    offsets[position - 1] + (self.slots[layer[position - 1]].size.x + slot.size.x) / 2.0 + 22.0;
            }
            let stay = Link { other: slot.beside.unwrap_or(index), port: 0.0, weight: 0.01 };
            let below = if only_above { &[][..] } else { &slot.below };
            let mut pool = Pool { pull: 0.0, weight: 0.0, end: position + 1 };
            for link in slot.above.iter().chain(below).chain([&stay]) {
                pool.pull += (self.slots[link.other].x - offsets[position]) * link.weight;
                pool.weight += link.weight;
            }
            while let Some(last) = pools.pop_if(|last| last.pull / last.weight > pool.pull / pool.weight) {
                pool.pull += last.pull;
                pool.weight += last.weight;
            }
            pools.push(pool);
        }
        let mut start = 0;
        for pool in pools {
            for position in start..pool.end {
                self.slots[layer[position]].x = pool.pull / pool.weight + offsets[position];
            }
            start = pool.end;
        }
    }
}

/// A depth-first search: the nodes in the order that they finish, and which edges lead back to an unfinished one.
fn search(graph: &Graph, edges_out: &[Vec<usize>]) -> (Vec<usize>, Vec<bool>) {
    let mut is_back = vec![false; graph.edges.len()];
    let (mut seen, mut on_path) = (vec![false; graph.nodes.len()], vec![false; graph.nodes.len()]);
    let mut finished = Vec::with_capacity(graph.nodes.len());
    for root in 0..graph.nodes.len() {
        let mut path = if seen[root] { Vec::new() } else { vec![(root, edges_out[root].iter())] };
        while let Some((node, edges)) = path.last_mut() {
            (seen[*node], on_path[*node]) = (true, true);
            let Some(&edge) = edges.next() else {
                on_path[*node] = false;
                finished.push(*node);
                path.pop();
                continue;
            };
            let target = graph.edges[edge].to;
            is_back[edge] = on_path[target];
            if !seen[target] {
                path.push((target, edges_out[target].iter()));
            }
        }
    }
    (finished, is_back)
}
